import { UserError } from "../../core/errors.ts";
import { accountNamed, ownAccount } from "../../github/accounts.ts";
import { connect, type GitHub } from "../../github/client.ts";
import { unlessMissing } from "../../github/errors.ts";
import { readIssue } from "../../github/issues.ts";
import { readThread } from "../../github/read-thread.ts";
import { isBadToken } from "../../github/repository-settings.ts";
import { unsettled } from "../../reconcile/dry-run.ts";
import { reconcile } from "../../reconcile/index.ts";
import type { Host } from "../../reconcile/pass.ts";
import { rootOf } from "../../runner/local-repo.ts";
import { pacer } from "../pacer.ts";
import { originOnGitHub } from "./origin.ts";

/** The repository at `origin`, as the person whose token it is. `THROUGHLINE_APP` names an App whose records count too. */
export async function connectAsUser(): Promise<GitHub> {
  const origin = await originOnGitHub(await rootOf("."));
  if (!origin)
    throw new UserError(
      "This needs GITHUB_TOKEN or GH_TOKEN, and a remote `origin` on GitHub. Try GH_TOKEN=$(gh auth token).",
    );
  const access = { ...origin.access, beforeWrite: pacer() };
  const user = await ownAccount(access).catch((error) => (isBadToken(error) ? undefined : Promise.reject(error)));
  if (!user) throw new UserError("GitHub does not accept this token as a person's.");
  const slug = process.env.THROUGHLINE_APP?.replace(/\[bot\]$/, "");
  const app = slug ? await unlessMissing(accountNamed(access, `${slug}[bot]`)) : undefined;
  if (slug && !app) throw new UserError(`THROUGHLINE_APP is "${slug}", and GitHub has no such App.`);
  return connect(access, origin.at, { ...user, peer: app?.id });
}

/** A thread whose records do not count here would look as if nothing had begun, and be begun again. */
export async function readKnownItem(github: GitHub, number: number) {
  const item = await readIssue(github, number);
  if (!item) throw new UserError(`${github.at.owner}/${github.at.repo} has no issue or pull request ${number}.`);
  const thread = await readThread(github, item);
  const [bot] = thread.otherBots;
  if (bot !== undefined)
    throw new UserError(
      `Item ${number} is kept by ${bot}. If that is your App, set THROUGHLINE_APP=${bot.replace("[bot]", "")}.`,
    );
  return { item, thread };
}

/** Passes over the items, and over all that this gives something to do. Resolves to whatever stood in the way. */
export async function settle(
  host: Host,
  items: readonly number[],
  onPass: (item: number) => void = () => {},
): Promise<string[]> {
  const obstacles: string[] = [];
  const waiting = new Set(items);
  for (const item of waiting) {
    waiting.delete(item);
    await readKnownItem(host.github, item);
    onPass(item);
    const { wakes, obstacle } = await reconcile(item, host);
    if (obstacle !== undefined) obstacles.push(obstacle);
    else for (const woken of await unsettled(host, wakes)) waiting.add(woken);
  }
  return obstacles;
}
