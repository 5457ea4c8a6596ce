import { type File, type Repo, readReported } from "../../../core/repo.ts";
import { tagsIn } from "../../../core/tags.ts";
import { declarationOf, withItsTests } from "../../../ecosystems/languages.ts";
import { nameOf, type TestRun } from "../../../evidence/evidence.ts";
import { needsTheBehaviour } from "../../../evidence/report.ts";
import type { Diff } from "../diffs.ts";
import type { Due } from "../types.ts";

/** In characters. Only a test that was there already can prove a `keep` criterion, so those get more. */
const [FOR_OTHER_TESTS, WITH_KEEP] = [1_000, 4_000];
const MIN_SHOWN = 200;

export type ReadTest = {
  readonly run: TestRun;
  readonly text: string | undefined;
  /** The change has touched it, or a run points to it. */
  readonly isOfInterest: boolean;
  readonly isInTheDiff: boolean;
};

export async function readTests(
  runs: readonly TestRun[],
  due: readonly Due[],
  diffs: readonly Diff[],
  head: Repo,
): Promise<ReadTest[]> {
  const isPointedTo = (run: TestRun) =>
    !!run.isWitness || needsTheBehaviour(run) || tagsIn(nameOf(run)).some((tag) => due.some((one) => one.tag === tag));
  const paths = runs.flatMap((run) =>
    isPointedTo(run) || diffs.some(({ path }) => path === run.file) ? (run.file ?? []) : [],
  );
  const files = await Promise.all((await readReported(head, paths)).map(withItsTests));
  const shown = new Map(diffs.map(({ path, patch }) => [path, patch.replace(/^(?:-.*\n|[ +])/gm, "")]));
  return runs.map((run) => {
    const file = files.find(({ path }) => path === run.file);
    const text = file && declarationOf(file, run.titles)?.text;
    const added = diffs.find(({ path }) => path === run.file)?.added ?? new Map();
    const first = text === undefined ? 0 : (file?.text.slice(0, file.text.indexOf(text)).split("\n").length ?? 0);
    const isEdited = !!text?.split("\n").some((_, index) => added.has(first + index));
    const isInTheDiff = !!shown.get(run.file ?? "")?.includes(text ?? run.titles.at(-1) ?? "");
    return { run, text, isInTheDiff, isOfInterest: isEdited || isPointedTo(run) };
  });
}

/** What the diffs leave out of the tests that matter, those that fail without the change first. */
export function otherTestsAmong(tests: readonly ReadTest[], due: readonly Due[]): File[] {
  const unseen = tests
    .filter(({ isOfInterest, isInTheDiff }) => isOfInterest && !isInTheDiff)
    .sort((a, b) => Number(needsTheBehaviour(b.run)) - Number(needsTheBehaviour(a.run)))
    .map(({ run, text }) => ({ path: run.file ?? "", text: (text ?? nameOf(run)).replace(/^[ \t]+/gm, "") }))
    .filter(({ text }, index, all) => all.findIndex((other) => other.text === text) === index);
  let room = due.some(({ kind }) => kind === "keep") ? WITH_KEEP : FOR_OTHER_TESTS;
  return unseen.flatMap(({ path, text }, index) => {
    if (room < MIN_SHOWN) return [];
    const shown = endsOf(text, Math.max(MIN_SHOWN, room / (unseen.length - index)));
    room -= shown.length + path.length + 30;
    return [{ path, text: shown }];
  });
}

/** A long test is mostly a table, between its name and its assertions. */
function endsOf(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit / 3)}\n…\n${text.slice((-2 * limit) / 3)}`;
}

/** The tests that a name stands for: one, or all the rows of a table. Those of interest hide their namesakes. */
export function testsNamed(name: string, tests: readonly ReadTest[]): TestRun[] {
  const keyOf = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "");
  const key = keyOf(name);
  const ways = [
    ({ run }: ReadTest) => run.titles.some((title) => [title, title.split(/[[(]/)[0] ?? ""].map(keyOf).includes(key)),
    ({ run }: ReadTest) => run.titles.some((_, index) => keyOf(run.titles.slice(index).join("")) === key),
    ({ text = "" }: ReadTest) => keyOf(text.split("\n")[0] ?? "").includes(key),
  ];
  const found = [tests.filter(({ isOfInterest }) => isOfInterest), tests].flatMap((some) =>
    ways.map((way) => some.filter(way)),
  );
  return key === "" ? [] : (found.find((some) => some.length > 0) ?? []).map(({ run }) => run);
}
