import { isRoleBranch } from "../core/role.ts";
import { isOurs } from "../github/accounts.ts";
import { Overtaken } from "../github/errors.ts";
import { readPull } from "../github/pulls.ts";
import { readItem } from "../github/read-item.ts";
import { taskRefOf } from "../github/sub-issues.ts";
import { removeDuplicates } from "./duplicates.ts";
import { passOverGoal } from "./goal.ts";
import { concernedBy } from "./incidents.ts";
import { refuseLongThread } from "./long-thread.ts";
import { startOver } from "./overtaken.ts";
import type { Host, Pass } from "./pass.ts";
import { passOverPull } from "./pull.ts";
import { passOverRolePull } from "./role-pull.ts";
import { settingsOnce } from "./settings.ts";
import { goalOfSpecPull, passOverSpecPull } from "./spec-pull.ts";
import { passOverTask } from "./task.ts";

export type PassResult = Pick<Pass, "isSuspended" | "obstacle" | "verdict"> & {
  /** Items that need a pass of their own because of this one. */
  readonly wakes: readonly number[];
};

/** Reads an issue or a pull request afresh, decides, and writes the difference. The host runs one at a time per item. */
export async function reconcile(number: number, host: Host, startedBy?: string): Promise<PassResult> {
  const { github } = host;
  const seen = await readItem(github, number);
  if (!seen) return { wakes: [] };
  const { item } = seen;
  const { duplicates, isTooLong, ...thread } = seen.thread;

  const pass: Pass = {
    ...host,
    startedBy,
    item,
    task: await taskRefOf(github, item),
    thread,
    settings: host.settings ?? settingsOnce(host),
    subIssues: new Map(),
    owner: undefined,
    journal: [],
    wakes: new Set(),
  };
  try {
    await removeDuplicates(pass, duplicates);
    await (isTooLong ? refuseLongThread(pass) : passOver(pass));
  } catch (error) {
    if (!(error instanceof Overtaken)) throw error;
    await startOver(pass);
  }
  return { wakes: [...pass.wakes], isSuspended: pass.isSuspended, obstacle: pass.obstacle, verdict: pass.verdict };
}

async function passOver(pass: Pass): Promise<void> {
  const { github, item } = pass;
  if (item.isPull) {
    const pull = await readPull(github, item.number);
    if (isOurs(github, pull.author) && !pull.isFork && isRoleBranch(pull.head.branch))
      return passOverRolePull(pass, pull);
    const goal = await goalOfSpecPull(pass, pull);
    return goal === undefined ? passOverPull(pass, pull) : passOverSpecPull(pass, pull, goal);
  }
  for (const number of concernedBy(item)) pass.wakes.add(number);
  return pass.task ? passOverTask(pass, pass.task) : passOverGoal(pass);
}
