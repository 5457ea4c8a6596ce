import { createHash } from "node:crypto";

/** Names an input in a record or a contract. */
export function hashOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 24);
}
