import { UserError } from "../core/errors.ts";
import type { Account } from "../core/items.ts";
import { hasRole, type Role } from "../thread/rights.ts";
import { ACTIONS_BOT, type Access, createOctokit, type GitHub } from "./client.ts";
import { isRefusal, unlessMissing } from "./errors.ts";

const MAX_STRANGERS_ASKED_ABOUT = 10;

type User = { readonly id: number | bigint; readonly login: string; readonly type: string } | null | undefined;

/** A deleted account shows as `null` or as `ghost`, and is nobody. */
export function accountFrom(user: User): Account | undefined {
  return user && user.login !== "ghost"
    ? { id: Number(user.id), login: user.login, isBot: user.type === "Bot" }
    : undefined;
}

export async function accountNamed(access: Access, login: string): Promise<Account | undefined> {
  return accountFrom((await createOctokit(access).rest.users.getByUsername({ username: login })).data);
}

export async function ownAccount(access: Access): Promise<Account | undefined> {
  return accountFrom((await createOctokit(access).rest.users.getAuthenticated()).data);
}

/** The App also knows what the Action wrote, so that a goal begun under one carries on under the other. */
export function isOurs({ bot }: GitHub, account: Account | undefined): boolean {
  return account !== undefined && [bot.id, bot.peer, ACTIONS_BOT.id].includes(account.id);
}

/** `author_association` is never used: it shows a private member as a stranger, and says nothing of write access. */
export async function roleOf({ octokit, at, roles }: GitHub, account: Account | undefined): Promise<Role> {
  if (!account || account.isBot) return "none";
  const known = roles.get(account.login);
  if (known) return known;
  const response = await unlessMissing(
    octokit.rest.repos.getCollaboratorPermissionLevel({ ...at, username: account.login }),
  ).catch((error) => {
    if (!isRefusal(error)) throw error;
    throw new UserError(
      `This token's owner needs push access to ${at.owner}/${at.repo}, to see who may give commands.`,
    );
  });
  const { permission, role_name, user } = response?.data ?? {};
  const isTriage = permission === "read" && (role_name === "triage" || user?.permissions?.triage === true);
  const role = isTriage
    ? "triage"
    : ((["admin", "write", "read"] as const).find((name) => name === permission) ?? "none");
  roles.set(account.login, role);
  return role;
}

/**
 * Returns a test of whether someone has triage rights or more. Asking about each of a crowd would use up the rate
 * limit, so past a few strangers only those on the list of collaborators are asked about.
 */
export function triagerTest(github: GitHub): (account: Account) => Promise<boolean> {
  const { octokit, at } = github;
  const strangers = new Set<number>();
  let collaborators: Promise<Set<number> | undefined> | undefined;
  return async (account) => {
    if (strangers.size >= MAX_STRANGERS_ASKED_ABOUT) {
      collaborators ??= octokit
        .paginate(octokit.rest.repos.listCollaborators, { ...at, per_page: 100 }, ({ data }) =>
          data.map(({ id }) => Number(id)),
        )
        .then(
          (ids) => new Set(ids),
          (error) => (isRefusal(error) ? undefined : Promise.reject(error)),
        );
      if ((await collaborators)?.has(account.id) === false) return false;
    }
    const isTriager = hasRole(await roleOf(github, account), "triage");
    if (!isTriager) strangers.add(account.id);
    return isTriager;
  };
}
