import type { DeclaredTest } from "../ecosystems/ecosystem.ts";
import { declarationOf, fileHolding, isReportedAs } from "../ecosystems/languages.ts";
import type { TestEdit } from "../ecosystems/test-edits.ts";
import { nameOf, type OldTest } from "../evidence/evidence.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { finderIn, groupsOf, outcomeOf } from "./identity.ts";
import { differenceOf } from "./line-diff.ts";
import type { OldRun } from "./old-run.ts";
import { casesAtBase, type OnTheBase } from "./on-the-base.ts";
import { mentions, type Rework } from "./rework.ts";
import type { Trial } from "./trial.ts";

const MAX_OLD_TESTS = 200;
const MAX_ROWS = 200;

/** The old tests that the change breaks and silences, and those that it drops although they would pass. */
export function oldTestsIn(trial: Trial, { files, edits, runs }: OldRun, base: OnTheBase): OldTest[] {
  const { rework, focus } = trial;
  const after = runs.flatMap((one) => one.after.run.cases);
  // A runner that names no files has them put in from those that changed, which differ from run to run.
  const anywhere = (cases: readonly TestCase[]) => {
    const [find, findByName] = [finderIn(cases), finderIn(cases.filter(({ file }) => file === undefined))];
    const findNamed = finderIn(cases.map((test) => ({ ...test, file: undefined })));
    return (test: TestCase) =>
      test.file === undefined ? findNamed(test) : (find(test) ?? findByName({ ...test, file: undefined }));
  };
  const inAfter = anywhere(after);
  const editOf = (test: TestCase) => {
    const file = files.find(({ path }) => path === (test.file ?? fileHolding(test, files)));
    const declared = file && declarationOf(file, test.titles);
    return edits.find(({ was }) => was.path === file?.path && was.text === declared?.text);
  };
  const runsOf = ({ now }: TestEdit) => {
    const file = focus.changed.find(({ path }) => path === now?.path);
    const isIts = (test: TestCase) =>
      (test.file ?? file?.path) === file?.path && file && declarationOf(file, test.titles)?.text === now?.text;
    return now ? after.filter((test) => isReportedAs(now, test.titles) && (!file || isIts(test))) : [];
  };
  const follows = (edit: TestEdit | undefined) => onlyFollows(edit, rework, focus.addedSetUp);

  const described = (
    test: Pick<TestCase, "titles" | "file">,
    outcome: OldTest["outcome"],
    edit?: TestEdit,
    own?: readonly TestCase[],
  ): OldTest => {
    const now = own ?? (edit ? runsOf(edit) : []);
    const isEdited = edit?.now !== undefined && edit.now.text !== edit.was.text;
    const successors = [...new Set(now.filter((one) => one.outcome !== "skipped").map(nameOf))].slice(0, MAX_ROWS);
    const whenSilent = now.length > 0 || edit?.now || !edit ? "skipped" : "removed";
    const fate = successors.length === 0 ? whenSilent : isEdited ? "edited" : "helped";
    const diff = edit && (isEdited || !edit.now) ? differenceOf(edit.was.text, edit.now?.text ?? "") : undefined;
    return { titles: [...test.titles], file: test.file ?? edit?.was.path, outcome, fate, successors, diff };
  };

  const found = runs.flatMap(({ failures }) => {
    const atBase = anywhere(casesAtBase(base, failures));
    return [...groupsOf(failures.run.cases).values()].flatMap((group) => {
      const [test] = group;
      const [outcome, own] = [outcomeOf(group), inAfter(test)];
      if (outcome === "skipped" || (outcome === "passed" && own && outcomeOf(own) !== "skipped")) return [];
      const edit = editOf(test);
      const old = described(test, outcome, edit, own);
      if (outcome === "passed") return old.successors.length > 0 ? [] : [old];
      const wasRed = outcomeOf(atBase(test) ?? []) !== "passed";
      return wasRed || (old.successors.length > 0 && follows(edit)) ? [] : [old];
    });
  });

  const ran = runs.flatMap(({ run }) => run.cases);
  const isBroken = runs.some(
    ({ run }) => run.problem !== undefined || run.cases.some(({ isWholeFile }) => isWholeFile),
  );
  const unloaded = edits
    .filter(({ was }) => isBroken && !was.isGroup && !was.checks?.skips)
    .filter(({ was }) => !ran.some((test) => (test.file ?? was.path) === was.path && isReportedAs(was, test.titles)))
    .map((edit) => ({
      edit,
      old: described({ titles: [...edit.was.within, edit.was.name.join("…")] }, "unloaded", edit),
    }))
    .filter(
      ({ edit: { was, now }, old }) =>
        !now || (now.text !== was.text && !(old.successors.length > 0 && keepsItsLines(was, now, rework))),
    );
  return [...found, ...unloaded.map(({ old }) => old)]
    .sort((a, b) => Number(a.outcome === "passed") - Number(b.outcome === "passed"))
    .slice(0, MAX_OLD_TESTS);
}

/** Whether a test differs from its successor only in how it calls what has changed its signature, or its place. */
function onlyFollows(edit: TestEdit | undefined, { changedNames, movesFiles }: Rework, addedSetUp: string): boolean {
  if (!edit?.now || edit.now.text === edit.was.text) return movesFiles || mentions(addedSetUp, changedNames);
  const [was, now] = [edit.was, edit.now].map((test) => linesOf(test, changedNames).join(""));
  return was === now && mentions(edit.was.text, changedNames);
}

function keepsItsLines(was: DeclaredTest, now: DeclaredTest, { changedNames }: Rework): boolean {
  const [old, kept] = [linesOf(was, changedNames), linesOf(now, changedNames)];
  return (
    old.join("") === kept.join("") ||
    (old.every((line) => kept.includes(line)) && now.checks?.skips === was.checks?.skips)
  );
}

/** A test without its name, its layout, and the names and arguments of its calls to these functions. */
function linesOf({ text, name }: DeclaredTest, changedNames: readonly string[]): string[] {
  let [kept, depth] = ["", 0];
  for (const [token] of text.replace(name[0] ?? "", "").matchAll(/[\w$]+\(?|./gs)) {
    if (depth > 0) depth += Number(token.endsWith("(")) - Number(token === ")");
    else if (changedNames.includes(token.replace(/\($/, ""))) [kept, depth] = [`${kept}…`, Number(token.endsWith("("))];
    else kept += token;
  }
  return kept.split("\n").map((line) => line.replace(/\s/g, ""));
}
