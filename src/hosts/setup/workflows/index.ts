import { z } from "zod";
import { DEFAULT_CONFIG } from "../../../config/read.ts";
import type { Config } from "../../../config/schema.ts";
import { readMapping } from "../../../config/yaml.ts";
import type { Repo } from "../../../core/repo.ts";
import type { Lock } from "../lock.ts";
import { BOT_WORKFLOW, RELAY_WORKFLOW, SWEEP_WORKFLOW, WORKFLOWS_FOLDER } from "../names.ts";
import { botWorkflow, sweepWorkflow } from "./bot.ts";
import { checksWorkflow } from "./checks.ts";
import { implementerWorkflows } from "./implementer.ts";
import type { Setup } from "./parts.ts";
import { relayWorkflow } from "./relay.ts";

const withFilter = z.object({ on: z.object({ pull_request: z.record(z.string(), z.unknown()) }) });

/** The text of each workflow that a set-up needs, by its file's name. */
export async function workflowsFor(setup: Setup, { isForApp, implementer }: Lock, config: Config, repo: Repo) {
  const { workflow } = config.checks;
  // Whoever names another workflow in the config has moved the checks step into it.
  const isOurs = workflow === DEFAULT_CONFIG.checks.workflow;
  const theirs = readMapping((await repo.read(`${WORKFLOWS_FOLDER}/${workflow}`)) ?? "").value?.data;
  const filters = Object.keys(withFilter.safeParse(theirs).data?.on.pull_request ?? {});
  const areChecksFiltered = !isOurs && filters.some((key) => key !== "types");
  const baseBranch = config.baseBranch ?? setup.defaultBranch;
  return {
    ...(isOurs && { [workflow]: checksWorkflow(setup) }),
    ...(!isForApp && {
      [RELAY_WORKFLOW]: relayWorkflow({ areChecksFiltered }),
      [BOT_WORKFLOW]: botWorkflow(setup, { hasImplementer: implementer !== undefined }),
      [SWEEP_WORKFLOW]: sweepWorkflow(),
    }),
    ...(implementer && implementerWorkflows(implementer, { ...setup, baseBranch })),
  };
}
