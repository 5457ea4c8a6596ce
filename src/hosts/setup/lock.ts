import { z } from "zod";
import type { Repo } from "../../core/repo.ts";
import { parseJson } from "../../evidence/json.ts";
import { IMPLEMENTERS, LOCK_PATH } from "./names.ts";

const lockSchema = z.object({
  format: z.literal(1),
  provider: z.string(),
  action: z.string().optional(),
  isForApp: z.boolean(),
  implementer: z.enum(IMPLEMENTERS).optional(),
  /** Each workflow as `init` last made it, a line to an entry, which is how it tells the user's edits from its own. */
  workflows: z.record(z.string(), z.array(z.string())),
});

export type Lock = z.infer<typeof lockSchema>;

export async function readLock(repo: Repo): Promise<Lock | undefined> {
  return parseJson((await repo.read(LOCK_PATH)) ?? "", lockSchema).value;
}
