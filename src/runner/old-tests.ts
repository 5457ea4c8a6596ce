import { bareName } from "../core/tags.ts";
import { declarationOf, fileHolding, isReportedAs } from "../ecosystems/languages.ts";
import type { TestEdit } from "../ecosystems/test-edits.ts";
import { nameOf, type OldTest } from "../evidence/evidence.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { keepsItsLines, onlyFollows } from "./following.ts";
import { finderIn, groupsOf, outcomeOf } from "./identity.ts";
import { differenceOf } from "./line-diff.ts";
import type { OldRun } from "./old-run.ts";
import { casesAtBase, type OnTheBase } from "./on-the-base.ts";
import { gainsASkip } from "./set-up.ts";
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
  const isSwitchedOff = ({ was }: TestEdit) =>
    focus.changed.some((now) =>
      files.some((old) => old.path === was.path && now.path === was.path && gainsASkip(old, now)),
    );

  // A row may be named after the time of day, or a random value.
  const oldNames = new Set(runs.flatMap(({ run }) => run.cases.map(nameOf)));
  const tableOf = (test: TestCase) => `${test.file} ${nameOf(test).replace(/\[.*/s, "")}`;
  const hasShiftingName = (test: TestCase) =>
    after.some((other) => !oldNames.has(nameOf(other)) && tableOf(other) === tableOf(test));

  const described = (
    test: Pick<TestCase, "titles" | "file">,
    outcome: OldTest["outcome"],
    edit?: TestEdit,
    own?: readonly TestCase[],
  ): OldTest => {
    const isEdited = edit?.now !== undefined && edit.now.text !== edit.was.text;
    // One declaration may make the rows of many tables, and a row's place is in its own.
    const isInItsPlace = (one: TestCase) =>
      isEdited ||
      outcome === "unloaded" ||
      suiteOf(one) === suiteOf(test) ||
      (isMoved(edit) && isNamedAlike(one, test));
    const now = own ?? (edit ? runsOf(edit).filter(isInItsPlace) : []);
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
      if (outcome === "passed") return old.successors.length > 0 || (!edit && hasShiftingName(test)) ? [] : [old];
      const wasRed = outcomeOf(atBase(test) ?? []) !== "passed";
      return wasRed || (old.successors.length > 0 && onlyFollows(edit, files, trial)) ? [] : [old];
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
    .filter(({ edit, edit: { was, now }, old }) => {
      if (!now) return true;
      if (old.successors.length === 0) return now.text !== was.text || isSwitchedOff(edit);
      return !keepsItsLines(was, now, rework);
    });
  return [...found, ...unloaded.map(({ old }) => old)]
    .sort((a, b) => Number(a.outcome === "passed") - Number(b.outcome === "passed"))
    .slice(0, MAX_OLD_TESTS);
}

function isMoved(edit: TestEdit | undefined): boolean {
  return `${edit?.was.path} ${edit?.was.within}` !== `${edit?.now?.path} ${edit?.now?.within}`;
}

function isNamedAlike(one: TestCase, other: Pick<TestCase, "titles">): boolean {
  return one.titles.at(-1) === other.titles.at(-1);
}

function suiteOf({ titles }: Pick<TestCase, "titles">): string {
  return bareName(titles.slice(0, -1).join());
}
