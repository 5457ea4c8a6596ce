import { appendFile, readFile } from "node:fs/promises";
import { z } from "zod";
import { UserError } from "../../core/errors.ts";
import type { Markdown } from "../../core/wanted.ts";
import { within } from "../../thread/safe-text.ts";

const MAX_SUMMARY_BYTES = 1_000_000;

const numbered = z.object({ number: z.number() });
const withId = z.object({ id: z.number() });

const eventSchema = z.object({
  before: z.string().optional(),
  after: z.string().optional(),
  issue: numbered.optional(),
  pull_request: z
    .object({ number: z.number().optional(), body: z.string().nullish(), head: z.object({ sha: z.string() }) })
    .optional(),
  workflow_run: z
    .object({
      event: z.string(),
      display_title: z.string().optional(),
      head_sha: z.string(),
      head_branch: z.string().nullable(),
      head_repository: z.object({ owner: z.object({ login: z.string() }), fork: z.boolean().optional() }).nullable(),
      repository: withId,
      pull_requests: z.array(numbered.extend({ base: z.object({ repo: withId }) })),
    })
    .optional(),
});

export type ActionEvent = z.infer<typeof eventSchema> & { readonly name: string };

export function variable(name: string): string {
  const value = process.env[name];
  if (!value) throw new UserError(`${name} is not set. This step runs only in a GitHub workflow.`);
  return value;
}

export function ownWorkflow(): string | undefined {
  return /([^/]+)@/.exec(process.env.GITHUB_WORKFLOW_REF ?? "")?.[1];
}

export async function readEvent(): Promise<ActionEvent> {
  return {
    name: variable("GITHUB_EVENT_NAME"),
    ...eventSchema.parse(JSON.parse(await readFile(variable("GITHUB_EVENT_PATH"), "utf8"))),
  };
}

export async function writeSummary(text: Markdown): Promise<void> {
  await appendFile(variable("GITHUB_STEP_SUMMARY"), `${within(MAX_SUMMARY_BYTES, text)}\n`);
}
