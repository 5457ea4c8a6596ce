import { UserError } from "../../core/errors.ts";
import type { Markdown } from "../../core/wanted.ts";
import { accountNamed, ownAccount } from "../../github/accounts.ts";
import { connect, type GitHub } from "../../github/client.ts";
import { unlessMissing } from "../../github/errors.ts";
import { isBadToken } from "../../github/repository-settings.ts";
import { snapshotOf } from "../../github/snapshot.ts";
import { taskRefOf } from "../../github/sub-issues.ts";
import { type Host, reconcile } from "../../reconcile/index.ts";
import { statusOf } from "../../reconcile/status.ts";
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
export async function readKnownItem(github: GitHub, number: number, snapshot = snapshotOf(github)) {
  const item = await snapshot.item(number);
  if (!item) throw new UserError(`${github.at.owner}/${github.at.repo} has no issue or pull request ${number}.`);
  const thread = await snapshot.thread(item);
  const [bot] = thread.otherBots;
  if (bot !== undefined)
    throw new UserError(
      `Item ${number} is kept by ${bot}. If that is your App, set THROUGHLINE_APP=${bot.replace("[bot]", "")}.`,
    );
  return { item, thread, snapshot };
}

/** What `/tl status` would answer. */
export async function statusOfItem(github: GitHub, number: number, snapshot = snapshotOf(github)): Promise<Markdown> {
  const { item, thread } = await readKnownItem(github, number, snapshot);
  return statusOf({ item, thread, task: await taskRefOf(github, item) });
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
    const { snapshot } = await readKnownItem(host.github, item);
    onPass(item);
    const { wakes, obstacle } = await reconcile(item, host, { snapshot });
    if (obstacle) obstacles.push(obstacle.message);
    else for (const woken of wakes) waiting.add(woken);
  }
  return obstacles;
}
