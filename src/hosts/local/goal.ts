import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { NeedsPerson, UserError } from "../../core/errors.ts";
import { type File, type Repo, readFiles } from "../../core/repo.ts";
import type { Markdown } from "../../core/wanted.ts";
import { createPorts, type Surroundings } from "../../model/ask.ts";
import { commitOf } from "../../runner/git.ts";
import { repoAt } from "../../runner/local-repo.ts";
import { readContract } from "../../spec/contract-file.ts";
import { SPECS_FOLDER } from "../../spec/names.ts";
import { markedKind } from "../../spec/outline.ts";
import { readPlan } from "../../spec/plan-file.ts";
import { findFolder, readSpecFolder } from "../../spec/spec-folder.ts";
import { briefOf, interview, isConcluded } from "../../stages/interview/index.ts";
import type { GoalIssue } from "../../stages/interview/transcript.ts";
import { plan } from "../../stages/planning/index.ts";
import { draftRole } from "../../stages/planning/new-role.ts";
import { redraft } from "../../stages/planning/redraft.ts";
import { answered } from "../../thread/commands.ts";
import { decide, openEscalation } from "../../thread/escalations.ts";
import { latestEvent } from "../../thread/thread.ts";
import type { LocalThread } from "./local-thread.ts";

/** A goal that lives in files: the same stages, with a file for a thread and the working tree for a pull request. */
export type LocalGoal = Omit<Surroundings, "records"> & {
  readonly root: string;
  readonly issue: GoalIssue;
  readonly local: LocalThread;
};

/** A reply to an escalation is the number of a choice. Any other reply is a comment. */
export function reply({ local }: LocalGoal, text: string): void {
  const escalation = openEscalation(local.thread);
  const choice = escalation?.choices[Number(/^\s*(?:\/tl )?(?:choose )?(\d+)\s*$/.exec(text)?.[1]) - 1];
  if (escalation && choice) local.apply(decide(escalation, choice, "you"));
  else local.say(text);
}

/** Runs the interview as far as it goes. Resolves to the text that awaits a reply, or to nothing once it is over. */
export async function interviewLocally(goal: LocalGoal): Promise<Markdown | undefined> {
  const { local, issue, repo } = goal;
  if (!openEscalation(local.thread))
    await escalating(
      local,
      async () =>
        void local.apply(await interview({ issue, thread: local.thread }, createPorts({ ...goal, records: local }))),
    );
  const brief = await briefOf({ issue, thread: local.thread }, repo);
  const waiting =
    openEscalation(local.thread)?.post ??
    (brief && !brief.awaitsAnswer
      ? undefined
      : local.thread.posts.findLast(({ record }) => record.key.startsWith("round-")));
  return waiting && { markdown: waiting.text };
}

/** Ends an interview that still has questions, as `/tl spec` does. */
export async function cutShort(goal: LocalGoal): Promise<void> {
  const { local } = goal;
  if (!(await interviewLocally(goal)) || isConcluded(local.thread) || openEscalation(local.thread)) return;
  local.say("/tl spec");
  const remark = local.thread.remarks.at(-1);
  if (remark)
    local.apply([
      {
        kind: "comment",
        key: "answers",
        events: [answered({ verb: "spec", argument: "", index: 0, remark }, "reaction")],
      },
    ]);
}

/** Writes the three files. Resolves to no files when the tech lead has a question, or a person is needed. */
export async function draftLocally(goal: LocalGoal, number: number): Promise<readonly File[]> {
  const { local, issue, repo } = goal;
  const brief = await briefOf({ issue, thread: local.thread }, repo);
  if (!brief) return [];
  const facts = { at: "start", issue: number, owner: "you", thread: local.thread, brief } as const;
  const wanted = (await escalating(local, () => plan(facts, createPorts({ ...goal, records: local })))) ?? [];
  local.apply(wanted);
  return write(
    goal.root,
    wanted.flatMap((thing) => (thing.kind === "pull-request" ? thing.files : [])),
  );
}

/** Takes in feedback and hand edits, and remakes the contract. Resolves to nothing when there is no spec yet. */
export async function redraftLocally(
  { root, local, ...goal }: LocalGoal,
  number: number,
  asked: { reply?: string; revise?: string },
) {
  const folder = await folderOf(goal.repo, number);
  if (folder === undefined && asked.revise !== undefined)
    throw new UserError(`Issue ${number} has no spec to revise yet.`);
  if (folder === undefined) return undefined;
  if (asked.reply !== undefined)
    throw new UserError(`${folder} exists, so a reply changes nothing. Give the change as \`revise\`.`);

  const committed = await commitOf(root, "HEAD").then(
    (commit) => repoAt(root, commit).read(`${folder}/contract.md`),
    () => undefined,
  );
  const options = {
    version: (readContract(committed ?? "").value?.version ?? 0) + 1,
    highestCriterion: latestEvent(local.thread, "revised")?.highestCriterion ?? 0,
  };
  const feedback = asked.revise === undefined ? [] : [{ id: 0, url: "", text: asked.revise }];
  const specFolder = await readSpecFolder(goal.repo, folder, goal.repo);
  const {
    draft,
    faults,
    reply,
    notApplied = [],
    highestCriterion,
  } = await redraft(specFolder, feedback, options, createPorts({ ...goal, records: local }));
  if (highestCriterion > options.highestCriterion)
    local.journal.push({ type: "revised", feedback: [], highestCriterion });

  const written = (await write(root, draft?.files ?? [])).map(({ path }) => `wrote ${path}`);
  const report =
    [
      ...notApplied.map((part) => `Not applied: ${part}`),
      ...(reply === undefined ? [] : [reply]),
      ...written,
      ...faults,
    ].join("\n") || `${folder} is up to date.`;
  return {
    report,
    isDone: faults.length === 0 && (feedback.length === 0 || (draft !== undefined && notApplied.length === 0)),
  };
}

export async function draftRoleLocally(goal: LocalGoal, number: number): Promise<readonly File[]> {
  const { local, issue, repo } = goal;
  const brief = await briefOf({ issue, thread: local.thread }, repo);
  if (!brief) throw new UserError("A role is drafted from a finished interview, and there is none here.");
  return write(goal.root, (await draftRole(number, brief, createPorts({ ...goal, records: local }))).files);
}

/** The folder of a spec, also one that has no contract yet. Other tools keep a `plan.md` in such folders too. */
async function folderOf(repo: Repo, number: number): Promise<string | undefined> {
  const plans = (await repo.paths()).filter((path) =>
    new RegExp(`^${SPECS_FOLDER}/${number}-[^/]*/plan\\.md$`).test(path),
  );
  const unsealed = (await readFiles(repo, plans)).find(({ text }) => markedKind(text) ?? readPlan(text).value);
  return (await findFolder(repo, number)) ?? (unsealed && dirname(unsealed.path));
}

async function escalating<T>(local: LocalThread, work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof NeedsPerson)) throw error;
    local.apply([{ kind: "escalation", escalation: error.escalation }]);
    return undefined;
  }
}

async function write(root: string, files: readonly File[]): Promise<readonly File[]> {
  for (const { path, text } of files) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await writeFile(join(root, path), text);
  }
  return files;
}
