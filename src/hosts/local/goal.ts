import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { z } from "zod";
import { NeedsPerson, UserError } from "../../core/errors.ts";
import { type File, type Repo, readFiles } from "../../core/repo.ts";
import type { Markdown } from "../../core/wanted.ts";
import { createPorts, type Surroundings } from "../../model/ask.ts";
import { commitOf } from "../../runner/git.ts";
import { repoAt } from "../../runner/local-repo.ts";
import { findFolder, readAgreement } from "../../spec/agreement.ts";
import { readContract } from "../../spec/contract-file.ts";
import { SPECS_FOLDER } from "../../spec/names.ts";
import { markedKind } from "../../spec/outline.ts";
import { readPlan } from "../../spec/plan-file.ts";
import { briefOf, interview, isConcluded } from "../../stages/interview/index.ts";
import type { GoalIssue } from "../../stages/interview/transcript.ts";
import { plan } from "../../stages/planning/index.ts";
import { draftRole } from "../../stages/planning/new-role.ts";
import { redraft } from "../../stages/planning/redraft.ts";
import { answered } from "../../thread/commands.ts";
import { decide, openEscalation } from "../../thread/escalations.ts";
import { latestEvent } from "../../thread/thread.ts";
import type { Desk } from "./desk.ts";

const revisedEvent = z.object({ type: z.literal("revised"), highestCriterion: z.number() });

/** A goal that lives in files: the same stages, with a desk for a thread and the working tree for a pull request. */
export type LocalGoal = Omit<Surroundings, "books"> & {
  readonly root: string;
  readonly issue: GoalIssue;
  readonly desk: Desk;
};

/** A reply to an escalation is the number of a choice. Any other reply is a comment. */
export function reply({ desk }: LocalGoal, text: string): void {
  const escalation = openEscalation(desk.thread);
  const choice = escalation?.choices[Number(/^\s*(?:\/tl )?(?:choose )?(\d+)\s*$/.exec(text)?.[1]) - 1];
  if (escalation && choice) desk.apply(decide(escalation, choice, "you"));
  else desk.say(text);
}

/** Runs the interview as far as it goes. Resolves to the text that awaits a reply, or to nothing once it is over. */
export async function interviewLocally(goal: LocalGoal): Promise<Markdown | undefined> {
  const { desk, issue, repo } = goal;
  if (!openEscalation(desk.thread))
    await escalating(
      desk,
      async () =>
        void desk.apply(await interview({ issue, thread: desk.thread }, createPorts({ ...goal, books: desk }))),
    );
  const brief = await briefOf({ issue, thread: desk.thread }, repo);
  const waiting =
    openEscalation(desk.thread)?.post ??
    (brief && !brief.awaitsAnswer
      ? undefined
      : desk.thread.posts.findLast(({ record }) => record.key.startsWith("round-")));
  return waiting && { markdown: waiting.text };
}

/** Ends an interview that still has questions, as `/tl spec` does. */
export async function cutShort(goal: LocalGoal): Promise<void> {
  const { desk } = goal;
  if (!(await interviewLocally(goal)) || isConcluded(desk.thread) || openEscalation(desk.thread)) return;
  desk.say("/tl spec");
  const remark = desk.thread.remarks.at(-1);
  if (remark)
    desk.apply([
      {
        kind: "comment",
        key: "answers",
        events: [answered({ verb: "spec", argument: "", index: 0, remark }, "reaction")],
      },
    ]);
}

/** Writes the three files. Resolves to no files when the tech lead has a question, or a person is needed. */
export async function draftLocally(goal: LocalGoal, number: number): Promise<readonly File[]> {
  const { desk, issue, repo } = goal;
  const brief = await briefOf({ issue, thread: desk.thread }, repo);
  if (!brief) return [];
  const facts = { at: "start", issue: number, owner: "you", thread: desk.thread, brief } as const;
  const wanted = (await escalating(desk, () => plan(facts, createPorts({ ...goal, books: desk })))) ?? [];
  desk.apply(wanted);
  return write(
    goal.root,
    wanted.flatMap((thing) => (thing.kind === "pull-request" ? thing.files : [])),
  );
}

/** Takes in feedback and hand edits, and remakes the contract. Resolves to nothing when there is no spec yet. */
export async function redraftLocally(
  { root, desk, ...goal }: LocalGoal,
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
  const terms = {
    version: (readContract(committed ?? "").value?.version ?? 0) + 1,
    highestCriterion: latestEvent(desk.thread, revisedEvent)?.highestCriterion ?? 0,
  };
  const feedback = asked.revise === undefined ? [] : [{ id: 0, url: "", text: asked.revise }];
  const agreement = await readAgreement(goal.repo, folder, goal.repo);
  const {
    draft,
    faults,
    reply,
    notApplied = [],
    highestCriterion,
  } = await redraft(agreement, feedback, terms, createPorts({ ...goal, books: desk }));
  if (highestCriterion > terms.highestCriterion) desk.journal.push({ type: "revised", highestCriterion });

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
  const { desk, issue, repo } = goal;
  const brief = await briefOf({ issue, thread: desk.thread }, repo);
  if (!brief) throw new UserError("A role is drafted from a finished interview, and there is none here.");
  return write(goal.root, (await draftRole(number, brief, createPorts({ ...goal, books: desk }))).files);
}

/** The folder of a spec, also one that has no contract yet. Other tools keep a `plan.md` in such folders too. */
async function folderOf(repo: Repo, number: number): Promise<string | undefined> {
  const plans = (await repo.paths()).filter((path) =>
    new RegExp(`^${SPECS_FOLDER}/${number}-[^/]*/plan\\.md$`).test(path),
  );
  const unsealed = (await readFiles(repo, plans)).find(({ text }) => markedKind(text) ?? readPlan(text).value);
  return (await findFolder(repo, number)) ?? (unsealed && dirname(unsealed.path));
}

async function escalating<T>(desk: Desk, work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof NeedsPerson)) throw error;
    desk.apply([{ kind: "escalation", escalation: error.escalation }]);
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
