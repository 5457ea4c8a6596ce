import type { WorkflowStep } from "../../ecosystems/ecosystem.ts";

/** What the checks job needs before our step can run. */
export type ChecksJob = {
  /** The workflow and the job that it was taken from, if any was. */
  readonly source?: string;
  /** Keys of the job, such as `services`. */
  readonly settings: { readonly [key: string]: unknown };
  readonly checkout: { readonly [input: string]: unknown };
  readonly steps: readonly WorkflowStep[];
  /** Those of the step that ran the tests. They may use what only a step can see, such as a service's port. */
  readonly variables?: { readonly [name: string]: unknown };
};
