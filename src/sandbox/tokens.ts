import { randomBytes, verify } from "node:crypto";
import { type App, type Permissions, Refusal, type User } from "./state.ts";

/** What a token may do. It reaches one owner's repositories. */
export type Grant = { readonly actor: User; readonly owner: User; readonly permissions: Permissions };

export type Tokens = ReturnType<typeof createTokens>;

export function createTokens() {
  const grants = new Map<string, Grant>();
  /** Requests in this hour, by whom they count against. */
  const used = new Map<string, number>();
  return {
    used,
    issue(grant: Grant): string {
      const token = `ghs_${randomBytes(40).toString("hex")}`;
      grants.set(token, grant);
      return token;
    },
    revoke: (token: string) => void grants.delete(token),

    /** Counts the request, if its token has one of the scopes at that level. */
    authorize(
      header: string | undefined,
      scopes: readonly string[],
      level: "read" | "write",
      { resource = "core", cost = 1 } = {},
    ) {
      const grant = grants.get(credentialIn(header));
      if (!grant) throw new Refusal(401, "Bad credentials");
      const account = `${grant.actor.login} ${grant.owner.login}${resource === "core" ? "" : ` ${resource}`}`;
      const limit = grant.actor.login === "github-actions[bot]" ? 1_000 : 5_000;
      const remaining = limit - (used.get(account) ?? 0) - cost;
      const reset = String(Math.ceil(Date.now() / 3_600_000) * 3_600);
      const headers = {
        "x-ratelimit-limit": String(limit),
        "x-ratelimit-remaining": String(Math.max(0, remaining)),
        "x-ratelimit-reset": reset,
        "x-ratelimit-resource": resource,
      };
      if (remaining < 0) throw new Refusal(403, "API rate limit exceeded", headers);
      used.set(account, limit - remaining);

      const allows = (scope: string) =>
        scope === "metadata" || grant.permissions[scope] === "write" || grant.permissions[scope] === level;
      const accepted = { "x-accepted-github-permissions": scopes.map((scope) => `${scope}=${level}`).join("; ") };
      if (!scopes.some(allows)) throw new Refusal(403, "Resource not accessible by integration", accepted);
      return { ...grant, headers, refund: () => void used.set(account, (used.get(account) ?? cost) - cost) };
    },
  };
}

export function authorizeApp(header: string | undefined, app: App): void {
  const [head, claims = "", signature = ""] = credentialIn(header).split(".");
  const isSigned = verify(
    "RSA-SHA256",
    Buffer.from(`${head}.${claims}`),
    app.publicKey,
    Buffer.from(signature, "base64url"),
  );
  if (!isSigned || Number(JSON.parse(Buffer.from(claims, "base64url").toString()).iss) !== app.id) {
    throw new Refusal(401, "A JSON web token could not be decoded");
  }
}

function credentialIn(header: string | undefined): string {
  return header?.replace(/^(?:token|bearer) /i, "") ?? "";
}
