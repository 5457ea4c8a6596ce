import { randomBytes, verify } from "node:crypto";
import { type App, type Permissions, Refusal, type User } from "./state.ts";

export type Grant = { readonly actor: User; readonly permissions: Permissions };

export type Tokens = {
  issue(grant: Grant): string;
  /** Whom a request acts for, if its token has one of the scopes at that level. */
  authorize(header: string | undefined, scopes: readonly string[], level: "read" | "write"): User;
};

export function createTokens(): Tokens {
  const grants = new Map<string, Grant>();
  return {
    issue(grant) {
      const token = `ghs_${randomBytes(40).toString("hex")}`;
      grants.set(token, grant);
      return token;
    },
    authorize(header, scopes, level) {
      const grant = grants.get(credentialIn(header));
      if (!grant) throw new Refusal(401, "Bad credentials");
      const allows = (scope: string) => grant.permissions[scope] === "write" || grant.permissions[scope] === level;
      if (!scopes.some(allows)) throw new Refusal(403, "Resource not accessible by integration");
      return grant.actor;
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
