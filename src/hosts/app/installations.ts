import type { ProbotOctokit } from "probot";
import { UserError } from "../../core/errors.ts";
import { accountNamed } from "../../github/accounts.ts";
import { type Access, connect, createOctokit, type GitHub, type Quota } from "../../github/client.ts";
import { pacer } from "../pacer.ts";
import { PERMISSIONS } from "./events.ts";
import type { RepositoryJob } from "./queue/queue.ts";

const TOKEN_MARGIN_MS = 300_000;

type Installation = {
  token?: { value: string; expiresAt: number };
  readonly pace: ReturnType<typeof pacer>;
  readonly quota: Quota;
};

type Options = {
  readonly appId: number;
  readonly slug: string;
  readonly baseUrl: string;
  readonly writesPerMinute?: number;
};

/** The App's way into each installation: its token, and its share of GitHub's patience. */
export function installationsOf(app: ProbotOctokit, { appId, slug, baseUrl, writesPerMinute }: Options) {
  const known = new Map<number, Installation>();
  let bot: GitHub["bot"] | undefined;

  const stateOf = (id: number) => {
    const state = known.get(id) ?? { pace: pacer(writesPerMinute), quota: { left: 1 } };
    known.set(id, state);
    return state;
  };
  // Probot's own `auth({ type: "installation" })` ignores `baseUrl`, and would send the App's JWT to api.github.com.
  const tokenOf = async (id: number) => {
    const state = stateOf(id);
    if (state.token && state.token.expiresAt - Date.now() > TOKEN_MARGIN_MS) return state.token.value;
    const { data } = await app.rest.apps.createInstallationAccessToken({ installation_id: id });
    requirePermissions(data.permissions ?? {}, `Installation ${id}`);
    state.token = { value: data.token, expiresAt: Date.parse(data.expires_at) };
    return data.token;
  };
  const accessTo = (id: number): Access => ({ baseUrl, token: () => tokenOf(id) });

  return {
    async connect(
      { installation, repository, failures }: RepositoryJob,
      assertHeld: () => Promise<void>,
    ): Promise<GitHub> {
      const account = bot ?? (await accountNamed(accessTo(installation), `${slug}[bot]`));
      if (!account) throw new UserError(`GitHub has no account for the App ${slug}.`);
      bot = { ...account, appId };
      const { pace, quota } = stateOf(installation);
      const beforeWrite = (method: string) => pace(method).then(assertHeld);
      const at = { owner: repository.owner, repo: repository.name };
      // By the time of a retry, what the event said of the repository may be out of date.
      const defaultBranch = failures ? undefined : repository.defaultBranch;
      return { ...connect({ ...accessTo(installation), beforeWrite }, at, bot, quota), defaultBranch };
    },

    async list(): Promise<number[]> {
      const all = await app.paginate(app.rest.apps.listInstallations, { per_page: 100 });
      return all.filter(({ suspended_at }) => suspended_at === null).map(({ id }) => id);
    },

    async repositoriesOf(id: number): Promise<RepositoryJob["repository"][]> {
      const octokit = createOctokit(accessTo(id), stateOf(id).quota);
      const all = await octokit.paginate(octokit.rest.apps.listReposAccessibleToInstallation, { per_page: 100 });
      return all
        .filter(({ archived }) => !archived)
        .map((repo) => ({
          id: Number(repo.id),
          owner: repo.owner.login,
          name: repo.name,
          defaultBranch: repo.default_branch,
        }));
    },
  };
}

export function requirePermissions(granted: { readonly [scope: string]: string | undefined }, holder: string): void {
  const missing = Object.entries(PERMISSIONS).filter(
    ([scope, level]) => granted[scope] !== level && granted[scope] !== "write",
  );
  if (missing.length === 0) return;
  const names = missing.map(([scope, level]) => `${scope}: ${level}`).join(", ");
  throw new UserError(
    `${holder} lacks the permission ${names}. Grant it in the App's settings, and accept it on the installation.`,
  );
}
