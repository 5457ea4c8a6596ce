import { extname } from "node:path";
import { readFiles } from "../core/repo.ts";
import { tagsIn } from "../core/tags.ts";
import type { Definition } from "../ecosystems/ecosystem.ts";
import { codeOf, declarationOf, fileHolding, languageOf, withItsTests } from "../ecosystems/languages.ts";
import { isProse } from "../ecosystems/test-files.ts";
import { nameOf, type Probe, type TestRun } from "../evidence/evidence.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { namesIn } from "../spec/code-names.ts";
import { type Candidates, testsOf } from "./candidates.ts";
import type { Compared } from "./compare.ts";
import type { Named } from "./hollow-code.ts";
import type { Lab } from "./lab.ts";
import { outcomesWith } from "./outcomes.ts";
import { isCalled, isChanged, mentions, withBodies } from "./rework.ts";
import { changedFunctions, isAdded, type Target, targetsNamed } from "./targets.ts";
import type { Aim, Trial } from "./trial.ts";
import { unusedParameters } from "./unused-parameters.ts";

type Reach = NonNullable<TestRun["reach"]>[number];

const MAX_PROBES = 24;
const MAX_GUESSES = 3;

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

  const wording = (criteria ?? []).map(({ text }) => text).join("\n");
  const probes: Probe[] = [];
  const results: Map<TestCase, Reach>[] = [];
  const measured = new Map<string, Map<TestCase, Reach>>();
  const sets = tests.length > 0 ? nameSetsFor(trial, tests, texts, criteria) : [];
  for (const names of [...sets, ...(tests.some(({ source }) => lacksAssertion(source)) ? [[]] : [])]) {
    const targets = names.length > 0 ? await targetsNamed(names, wording, trial) : changedFunctions(trial);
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
  const measuresOf = (test: TestCase) => ({
    reach: results.map((result) => result.get(test) ?? "unknown"),
    lacksAssertion: lacksAssertion(test) || undefined,
  });
  const definedIn = ({ text }: Aim) =>
    probes.find(({ names }) => names.length > 0 && names.join() === namesIn(text).join())?.defined ?? [];
  const due = (criteria ?? []).filter(({ kind }) => kind === "new");
  const added = trial.rework.definitions.filter(({ was }) => !was);
  const named: Named = {
    words: due.flatMap(({ text }) => namesIn(text)),
    isEachAFunction: due.length > 0 && due.every((aim) => definedIn(aim).length > 0),
    hasAnOldOne: due.flatMap(definedIn).some((name) => !added.some((one) => isCalled(one, name))),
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
  const all = rework.definitions.filter((one) => one.parameters && mentions(texts, [one.name]));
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
