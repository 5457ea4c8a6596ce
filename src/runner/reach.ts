import { extname } from "node:path";
import { type File, readFiles } from "../core/repo.ts";
import { tagsIn } from "../core/tags.ts";
import type { Definition } from "../ecosystems/ecosystem.ts";
import {
  codeOf,
  declarationOf,
  definitionsOf,
  fileHolding,
  languageOf,
  withItsTests,
} from "../ecosystems/languages.ts";
import { isProse } from "../ecosystems/test-files.ts";
import { nameOf, type Probe, type TestRun } from "../evidence/evidence.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { namesIn } from "../spec/code-names.ts";
import { type Candidates, testsOf } from "./candidates.ts";
import type { Compared } from "./compare.ts";
import { withEmptyLoops } from "./empty-loops.ts";
import { filesMentioning } from "./git.ts";
import type { Lab } from "./lab.ts";
import { outcomesWith } from "./outcomes.ts";
import { capitalized, isCalled, isChanged, mentions, withBodies } from "./rework.ts";
import { productUsersOf } from "./roles.ts";
import { goingByTheText } from "./source-readers.ts";
import type { Aim, Trial } from "./trial.ts";
import { unusedParameters } from "./unused-parameters.ts";

type Reach = NonNullable<TestRun["reach"]>[number];
type Target = File & { readonly functions: readonly Definition[] };

/** The names in the `new` criteria, and whether each criterion names a function of the product. */
export type Named = { readonly words: readonly string[]; readonly isEachAFunction: boolean };

const MAX_PROBES = 24;
const MAX_GUESSES = 3;
const MAX_FILES = 60;
/** Code that stands beside the product, and may well have its own `parse`. */
const BESIDE = /(?:^|\/)(?:_?examples?|docs?|bench\w*|scripts|vendor)\//;

/**
 * Finds out which candidates depend on the functions that each criterion names, by having those do nothing, and then
 * throw. A probe with no names is of the changed functions, for tests that seem to assert nothing.
 */
export async function runProbes(lab: Lab, candidates: Candidates, criteria: readonly Aim[] | undefined) {
  const { trial } = lab;
  const tests = testsOf(candidates);
  const declared = await declarationsOf(trial, tests);
  const lacksAssertion = (test: TestCase) => declared.get(test)?.checks?.assertions === 0;
  const texts = [...declared.values()].map((test) => test?.text).join("\n");
  const haveTurned = tests.every(({ before, source }) => before === "failed" && !lacksAssertion(source));

  const probes: Probe[] = [];
  const results: Map<TestCase, Reach>[] = [];
  const measured = new Map<string, Map<TestCase, Reach>>();
  const sets = tests.length > 0 ? nameSetsFor(trial, tests, texts, criteria) : [];
  for (const names of [...sets, ...(tests.some(({ source }) => lacksAssertion(source)) ? [[]] : [])]) {
    const targets = names.length > 0 ? await targetsNamed(names, trial) : changedFunctions(trial);
    const functions = targets.flatMap((target) => target.functions);
    const defined = names.filter((name) => functions.some((one) => isCalled(one, name)));
    const key = `${names.length > 0} ${defined}`;
    if (functions.length > 0 && !measured.has(key) && measured.size >= MAX_PROBES) continue;
    if (functions.length > 0 && !measured.has(key)) {
      const isShown = names.length > 0 && haveTurned && (await isWholeChange(targets, trial));
      const claims = claimsOn(defined, criteria ?? [], tests);
      const found = isShown
        ? new Map(tests.map(({ source }): [TestCase, Reach] => [source, "calls"]))
        : await reachOf(lab, candidates, targets, names.length > 0 ? () => true : lacksAssertion, claims);
      measured.set(key, found);
    }
    const isNew =
      defined.length > 0 && targets.every((target) => target.functions.every((one) => isAdded(one, target, trial)));
    probes.push({ names, defined, ...(await unusedParameters(trial.rework, defined)), isNew });
    results.push(measured.get(key) ?? new Map());
  }
  // Other types may have old functions of the same name.
  const added = trial.rework.files.flatMap(({ definitions }) =>
    definitions.filter((one) => one.parameters && !one.was),
  );
  const namesANewOne = probes.some(({ defined }) => added.some((one) => defined.some((name) => isCalled(one, name))));
  const vacuous = namesANewOne ? await withEmptyLoops(lab, candidates) : new Set();
  const readers = await goingByTheText(lab, candidates);
  const measuresOf = (test: TestCase) => ({
    reach: results.map((result) => result.get(test) ?? "unknown"),
    lacksAssertion: lacksAssertion(test) || undefined,
    hasEmptyLoops: vacuous.has(test) || undefined,
    readsSource: readers.has(test) || undefined,
  });
  const definedIn = ({ text }: Aim) =>
    probes.find(({ names }) => names.length > 0 && names.join() === namesIn(text).join())?.defined ?? [];
  const due = (criteria ?? []).filter(({ kind }) => kind === "new");
  const named: Named = {
    words: due.flatMap(({ text }) => namesIn(text)),
    isEachAFunction: due.length > 0 && due.every((aim) => definedIn(aim).length > 0),
  };
  return { probes, named, measures: new Map(tests.map(({ source }) => [source, measuresOf(source)])) };
}

/** Those of the tagged criteria first. Where no criterion could be read, tags show that some will come, so a few are guessed. */
function nameSetsFor(
  { rework }: Trial,
  tests: readonly TestRun[],
  texts: string,
  criteria: readonly Aim[] | undefined,
): string[][] {
  const tags = tests.flatMap((test) => tagsIn(nameOf(test)));
  const hasUntagged = tests.some((test) => tagsIn(nameOf(test)).length === 0);
  const tested = (criteria ?? []).filter(({ kind }) => kind === "new" || kind === "keep");
  const [tagged, others] = [tested.filter(({ tag }) => tags.includes(tag)), hasUntagged ? tested : []];
  const all = rework.files.flatMap(({ definitions }) =>
    definitions.filter((one) => one.parameters && mentions(texts, [one.name])),
  );
  const guesses = tags.some((tag) => !criteria?.some((aim) => aim.tag === tag))
    ? all.toSorted((a, b) => Number(isChanged(b)) - Number(isChanged(a))).slice(0, MAX_GUESSES)
    : [];
  const sets = [...[...tagged, ...others].map(({ text }) => namesIn(text)), ...guesses.map(({ name }) => [name])];
  return [...new Map(sets.filter((names) => names.length > 0).map((names) => [names.join(), names])).values()];
}

/**
 * If so, the before run was itself a run with only these functions altered. A test that failed there goes through them,
 * unless it can read their text.
 */
async function isWholeChange(
  targets: readonly Target[],
  { rework, changes, focus, isTestFile }: Trial,
): Promise<boolean> {
  const isUnseen = ({ path }: Target) =>
    languageOf(path)?.hidesSource && !focus.changed.some(({ text }) => text.includes(`${extname(path)}"`));
  const isKnown = (path: string) => isTestFile(path) || isProse(path) || rework.files.some((one) => one.path === path);
  if (!targets.every(isUnseen) || changes.some(({ path, isRemoved }) => isRemoved || !isKnown(path))) return false;
  for (const file of rework.files) {
    const named = targets.find(({ path }) => path === file.path)?.functions ?? [];
    const altered = file.definitions.filter(({ start }) => named.some((one) => one.start === start));
    const undone = withBodies(file, altered, ({ was }) => was && file.oldText?.slice(was.start, was.end));
    if (file.oldText === undefined || (await codeOf(undone)) !== (await codeOf({ ...file, text: file.oldText })))
      return false;
  }
  return true;
}

async function reachOf(
  lab: Lab,
  candidates: Candidates,
  targets: readonly Target[],
  isWanted: (test: TestCase) => boolean,
  claims: readonly TestCase[] | undefined,
) {
  const made = (bodyOf: (definition: Definition) => string | undefined) =>
    targets.map((target) => withBodies(target, target.functions, bodyOf));
  lab.trial.onProgress("the tests without the functions that they are about");
  const idle = await outcomesWith(
    lab,
    made((one) => one.idle ?? one.throwing),
    candidates,
    isWanted,
  );
  const isOpen = (test: TestCase) => idle.has(test) && idle.get(test) !== "failed";
  // The other candidates are mostly about other functions, and would each time cost a run to show it.
  const isSettled = claims?.every((test) => idle.get(test) === "failed");
  const thrown = await outcomesWith(
    lab,
    made((one) => one.throwing),
    candidates,
    (test) => !isSettled && isOpen(test),
  );
  const byThrow = { failed: "calls", passed: "misses", unloaded: "unknown" } as const;
  const byIdling = { failed: "needs", passed: "idles", unloaded: "unknown" } as const;
  return new Map(
    [...idle].map(([test, outcome]): [TestCase, Reach] => {
      const second = thrown.get(test);
      return [test, second ? byThrow[second] : byIdling[outcome]];
    }),
  );
}

/** The tests that are tagged for the criteria that name these functions and could prove them, if each of those has one. */
function claimsOn(
  names: readonly string[],
  criteria: readonly Aim[],
  tests: readonly Compared[],
): TestCase[] | undefined {
  const claims = criteria
    .filter(({ text }) => namesIn(text).some((name) => names.includes(name)))
    .map(({ tag, kind }) =>
      tests
        .filter((test) => tagsIn(nameOf(test)).includes(tag) && (kind === "keep" || test.before !== "passed"))
        .map(({ source }) => source),
    );
  return claims.length > 0 && claims.every(({ length }) => length > 0) ? claims.flat() : undefined;
}

/** Where the base has a function of that name, a new namesake in another file counts only if the product uses it. */
async function targetsNamed(names: readonly string[], trial: Trial): Promise<Target[]> {
  const paths = (await filesMentioning(trial.root, [...names, ...names.map(capitalized)])).filter(
    (path) => languageOf(path) && !trial.isTestFile(path) && !BESIDE.test(path),
  );
  const targets: Target[] = [];
  for (const file of await readFiles(trial.after, paths.slice(0, MAX_FILES))) {
    const functions = (await definitionsOf(file)).filter(
      (one) => one.parameters && names.some((name) => isCalled(one, name)),
    );
    if (functions.length > 0) targets.push({ ...file, functions });
  }
  const keyOf = ({ within, name }: Definition) => `${within} ${name}`;
  const old = targets.flatMap((target) =>
    target.functions.filter((one) => !isAdded(one, target, trial)).map((one) => ({ key: keyOf(one), target })),
  );
  const kept: Target[] = [];
  for (const target of targets) {
    const isNamesake = (one: Definition) =>
      isAdded(one, target, trial) && old.some((other) => other.target !== target && other.key === keyOf(one));
    if (!target.functions.every(isNamesake) || (await isUsed(target, trial))) kept.push(target);
  }
  return kept;
}

function isAdded({ start }: Definition, { path }: File, { rework }: Trial): boolean {
  const definitions = rework.files.find((file) => file.path === path)?.definitions ?? [];
  return definitions.some((one) => one.start === start && !one.was);
}

async function isUsed({ path, functions }: Target, trial: Trial): Promise<boolean> {
  const users = (await productUsersOf(path, trial)).filter((user) => !trial.isTestFile(user.path));
  if (trial.focus.addedSources.includes(path)) return users.length > 0;
  const beside = trial.rework.files
    .flatMap((file) => (file.path === path ? file.definitions : []))
    .filter(({ start }) => !functions.some((one) => one.start === start));
  const texts = [...users.map(({ text }) => text), ...beside.map(({ body }) => body)];
  return mentions(
    texts.join("\n"),
    functions.map(({ name }) => name),
  );
}

/** Those that read a changed value have changed too. */
function changedFunctions({ rework }: Trial): Target[] {
  const values = rework.files
    .flatMap(({ definitions }) => definitions)
    .flatMap((one) => (!one.parameters && isChanged(one) ? [one.name] : []));
  return rework.files.map((file) => ({
    ...file,
    functions: file.definitions.filter((one) => one.parameters && (isChanged(one) || mentions(one.body, values))),
  }));
}

async function declarationsOf({ focus, after }: Trial, tests: readonly Compared[]) {
  const others = [...new Set(tests.flatMap(({ file }) => file ?? []))].filter(
    (path) => !focus.changed.some((file) => file.path === path),
  );
  const files = [...focus.changed, ...(await Promise.all((await readFiles(after, others)).map(withItsTests)))];
  return new Map(
    tests.map(({ source, file, titles }) => {
      const home = files.find(({ path }) => path === (file ?? fileHolding(source, files)));
      return [source, home && declarationOf(home, titles)];
    }),
  );
}
