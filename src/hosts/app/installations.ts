import type { ProbotOctokit } from "probot";
import { UserError } from "../../core/errors.ts";
import { accountNamed } from "../../github/accounts.ts";
import { createCaches } from "../../github/cache.ts";
import { type Access, connect, createOctokit, type GitHub } from "../../github/client.ts";
import { pacer } from "../pacer.ts";
import { PERMISSIONS } from "./events.ts";
import type { RepositoryJob } from "./queue/queue.ts";

type Token = { readonly token: string; readonly permissions: { readonly [scope: string]: string } };

type Options = {
  readonly appId: number;
  readonly slug: string;
  readonly baseUrl: string;
  readonly writesPerMinute?: number;
};

/** The App's way into each installation: its token, its rate limits, the pace of its writes, and what it has read. */
export function installationsOf(app: ProbotOctokit, { appId, slug, baseUrl, writesPerMinute }: Options) {
  const [known, cacheFor] = [new Map<number, Required<Access>>(), createCaches()];
  let bot: GitHub["bot"] | undefined;

  const accessTo = (id: number) => {
    const token = async () => {
      const granted = (await app.auth({ type: "installation", installationId: id })) as Token;
      if (missingFrom(granted.permissions).length === 0) return granted.token;
      // A token keeps the permissions that it was made with, and they may have been granted since.
      const fresh = (await app.auth({ type: "installation", installationId: id, refresh: true })) as Token;
      requirePermissions(fresh.permissions, `Installation ${id}`);
      return fresh.token;
    };
    const access = known.get(id) ?? {
      baseUrl,
      token,
      beforeWrite: pacer(writesPerMinute),
      quota: { left: new Map() },
      cache: cacheFor(String(id)),
    };
    known.set(id, access);
    return access;
  };

  return {
    async connect({ installation, repository }: RepositoryJob, assertHeld: () => Promise<void>): Promise<GitHub> {
      const access = accessTo(installation);
      const account = bot ?? (await accountNamed(access, `${slug}[bot]`));
      if (!account) throw new UserError(`GitHub has no account for the App ${slug}.`);
      bot = { ...account, appId };
      const beforeWrite = (method: string) => access.beforeWrite(method).then(assertHeld);
      const cache = cacheFor(`${installation} ${repository.id}`);
      return connect({ ...access, beforeWrite, cache }, { owner: repository.owner, repo: repository.name }, bot);
    },

    async list(): Promise<number[]> {
      const all = await app.paginate(app.rest.apps.listInstallations, { per_page: 100 });
      return all.filter(({ suspended_at }) => suspended_at === null).map(({ id }) => id);
    },

    async repositoriesOf(id: number): Promise<RepositoryJob["repository"][]> {
      const octokit = createOctokit(accessTo(id));
      const all = await octokit.paginate(octokit.rest.apps.listReposAccessibleToInstallation, { per_page: 100 });
      return all
        .filter(({ archived }) => !archived)
        .map(({ id, owner, name }) => ({ id: Number(id), owner: owner.login, name }));
    },
  };
}

function missingFrom(granted: Partial<Token["permissions"]>): string[] {
  return Object.entries(PERMISSIONS)
    .filter(([scope, level]) => granted[scope] !== level && granted[scope] !== "write")
    .map(([scope, level]) => `${scope}: ${level}`);
}

export function requirePermissions(granted: Partial<Token["permissions"]>, holder: string): void {
  const names = missingFrom(granted).join(", ");
  if (names !== "")
    throw new UserError(
      `${holder} lacks the permission ${names}. Grant it in the App's settings, and accept it on the installation.`,
    );
}
