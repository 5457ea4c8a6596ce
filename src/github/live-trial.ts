import { setTimeout as sleep } from "node:timers/promises";
import type { Item } from "../core/items.ts";
import { md } from "../thread/safe-text.ts";
import type { GitHub } from "./client.ts";
import { ensurePullRequest } from "./ensure-pull.ts";
import { unlessMissing } from "./errors.ts";
import { issueFrom } from "./issues.ts";
import { snapshotOf } from "./snapshot.ts";

const TITLE = "Throughline doctor: a trial, closed again at once";
const STATUS = "throughline/doctor";
const LAG_WAITS_MS = [0, 1_000, 3_000, 6_000];

/** `run` throws if GitHub does not do what the bot relies on. */
export type LiveStep = { readonly what: string; run(): Promise<unknown> };

/** Writes to a real repository, and reads that back as the bot would. `undo` gains a step for each thing that is made. */
export function liveTrial(github: GitHub): { steps: LiveStep[]; undo: LiveStep[] } {
  const { octokit, at } = github;
  const undo: LiveStep[] = [];
  const issues = new Map<string, ReturnType<typeof issueFrom>>();
  const closeLater = (number: number, state_reason?: "not_planned") =>
    undo.unshift({
      what: `closing #${number}`,
      run: () => octokit.rest.issues.update({ ...at, issue_number: number, state: "closed", state_reason }),
    });
  async function issue(role: string) {
    const made = issues.get(role) ?? issueFrom((await octokit.rest.issues.create({ ...at, title: TITLE })).data);
    if (!issues.has(role)) closeLater(made.number, "not_planned");
    issues.set(role, made);
    return made;
  }
  async function expectRead(number: number, shows: (item: Item) => boolean | undefined) {
    for (const wait of LAG_WAITS_MS) {
      await sleep(wait);
      const item = await snapshotOf(github).item(number);
      if (item && shows(item)) return;
    }
    throw new Error("It was written, but a read does not show it");
  }

  async function linkSubIssue() {
    const [goal, task] = [await issue("goal"), await issue("task")];
    await octokit.rest.issues.addSubIssue({ ...at, issue_number: goal.number, sub_issue_id: task.id });
    await expectRead(goal.number, ({ subIssues }) => subIssues?.includes(task.number));
  }

  async function linkBlocker() {
    const [task, blocker] = [await issue("task"), await issue("blocker")];
    const target = { ...at, issue_number: task.number };
    await octokit.rest.issues.addBlockedByDependency({ ...target, issue_id: blocker.id });
    const { data } = await octokit.rest.issues.listDependenciesBlockedBy(target);
    if (!data.some(({ number }) => number === blocker.number)) throw new Error("It was written, but is not listed");
  }

  let commit: string | undefined;
  async function linkPull() {
    const [task, base] = [await issue("task"), await snapshotOf(github).defaultBranch()];
    if (!base) throw new Error("The default branch has no commit");
    const branch = `throughline/doctor-${task.number}`;
    const ref = { ...at, ref: `heads/${branch}` };
    undo.unshift({
      what: `deleting the branch ${branch}`,
      run: async () => (await unlessMissing(octokit.rest.git.getRef(ref))) && octokit.rest.git.deleteRef(ref),
    });
    const pull = await ensurePullRequest(github, base, {
      ...{ kind: "pull-request", branch, title: TITLE, body: md`Closes #${task.number}` },
      ...{ commitMessage: `${TITLE} [skip ci]`, files: [{ path: "throughline-doctor.txt", text: `${TITLE}\n` }] },
    });
    if (typeof pull !== "object") throw new Error("This token may not open pull requests");
    closeLater(pull.number);
    commit = pull.commit;
    await expectRead(pull.number, (item) => item.pull?.linkedIssues.includes(task.number));
    await expectRead(task.number, ({ mentions }) => mentions.some(({ number }) => number === pull.number));
  }

  async function setStatus() {
    if (commit === undefined) throw new Error("There is no pull request to set it on");
    await octokit.rest.repos.createCommitStatus({
      ...at,
      sha: commit,
      context: STATUS,
      state: "success",
      description: TITLE,
    });
  }

  const steps = [
    { what: "a sub-issue", run: linkSubIssue },
    { what: "a blocked-by link", run: linkBlocker },
    { what: "a linked pull request", run: linkPull },
    { what: "a commit status", run: setStatus },
  ];
  return { steps, undo };
}
