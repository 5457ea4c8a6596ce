import { LABEL } from "../core/labels.ts";
import { isOurs } from "../github/accounts.ts";
import { readIssue } from "../github/issues.ts";
import { readSubIssues, type TaskRef } from "../github/sub-issues.ts";
import { apply } from "./apply.ts";
import { withCommands } from "./commands.ts";
import type { Pass } from "./pass.ts";

/** A task is its goal's to look after. Only a twin, left by a write that failed and a read that lagged, closes itself. */
export function passOverTask(pass: Pass, task: TaskRef): Promise<void> {
  const { github, item } = pass;
  return withCommands(pass, { stop: () => `Pause its goal, issue ${task.goal}, instead.` }, async () => {
    pass.wakes.add(task.goal);
    const goal = item.isOpen && isOurs(github, item.author) ? await readIssue(github, task.goal) : undefined;
    const counted = goal && (await readSubIssues(github, goal)).get(task.task);
    if (!counted || counted.number === item.number) return;
    await apply(pass, [
      { kind: "labels", remove: [LABEL.ready] },
      { kind: "state", issue: item.number, state: "duplicate" },
    ]);
  });
}
