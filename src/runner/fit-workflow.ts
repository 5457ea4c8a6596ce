import { z } from "zod";
import { readMapping } from "../config/yaml.ts";

const readOnly = z.union([z.literal("read-all"), z.record(z.string(), z.enum(["read", "none"]))]).optional();
const workflowSchema = z.object({
  permissions: readOnly,
  jobs: z.record(z.string(), z.object({ permissions: readOnly })).default({}),
});

/** Whether a workflow names no secret, and says of each job that it only reads. One that is silent gets the repository's default. */
export function isPowerless(text: string): boolean {
  const data = readMapping(text).value?.data;
  const workflow = workflowSchema.safeParse(data).data;
  if (!workflow || /\bsecrets\b/i.test(JSON.stringify(data))) return false;
  return Object.values(workflow.jobs).every((job) => (job.permissions ?? workflow.permissions) !== undefined);
}
