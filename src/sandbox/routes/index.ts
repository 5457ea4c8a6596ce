import { repositoryJson, userJson } from "../payloads/accounts.ts";
import { found, Refusal } from "../state.ts";
import { actionRoutes } from "./actions.ts";
import { checkRoutes } from "./checks.ts";
import { commentRoutes } from "./comments.ts";
import { gitRoutes } from "./git.ts";
import { issueRoutes } from "./issues.ts";
import { pullRoutes } from "./pulls.ts";
import { reviewRoutes } from "./reviews.ts";
import { type Route, route } from "./route.ts";

const LEGACY_PERMISSION = { admin: "admin", maintain: "write", write: "write", triage: "read", read: "read" } as const;

export const ROUTES: readonly Route[] = [
  route("GET", "metadata", ({ repo }) => ({
    json: { ...repositoryJson(repo), network_count: 0, subscribers_count: 0 },
  })),
  route("GET /collaborators", "metadata", ({ repo: { hub, roles } }) => ({
    list: Array.from(roles, ([login, role_name]) => ({ ...userJson(hub, found(hub.users.get(login))), role_name })),
  })),
  route("GET /collaborators/{username}/permission", "metadata", ({ repo, params, actor }) => {
    if (actor.type === "User" && LEGACY_PERMISSION[repo.roles.get(actor.login) ?? "read"] === "read")
      throw new Refusal(403, "Must have push access to view collaborator permission.");
    const user = found(repo.hub.users.get(params.username ?? ""));
    const role = repo.roles.get(user.login) ?? "read";
    return {
      json: {
        permission: LEGACY_PERMISSION[role],
        role_name: role,
        user: { ...userJson(repo.hub, user), role_name: role },
      },
    };
  }),
  ...commentRoutes,
  ...issueRoutes,
  ...pullRoutes,
  ...gitRoutes,
  ...checkRoutes,
  ...reviewRoutes,
  ...actionRoutes,
];
