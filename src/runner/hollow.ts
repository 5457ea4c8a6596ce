import type { File } from "../core/repo.ts";
import type { Edit } from "../ecosystems/ecosystem.ts";
import { declarationOf } from "../ecosystems/languages.ts";
import type { TestCase } from "../evidence/test-case.ts";
import type { Candidates } from "./candidates.ts";
import { type Lab, type Outcomes, outcomesWith } from "./lab.ts";
import { isCalled, isChanged, mentions, type Reworked, renamesIn, withBodies } from "./rework.ts";
import type { Trial } from "./trial.ts";

/** Whether a test, or what the change adds around it in the test files, uses anything that the base lacks. */
export function mayLackSomething(
  { focus, rework }: Trial,
  { file, titles }: Pick<TestCase, "file" | "titles">,
  names = rework.newNames,
): boolean {
  if (names.length === 0) return false;
  const home = focus.changed.find(({ path }) => path === file);
  const own = home && (declarationOf(home, titles)?.text ?? home.text);
  return mentions(`${own ?? ""} ${focus.addedSetUp}`, names);
}

/**
 * Runs the tests that could not get as far as the behaviour at the base, on the change's declarations with the base's
 * bodies, or with empty ones where there are none. If that does not load, the old bodies do not fit the new
 * declarations, and every changed function is emptied. `named` are the functions that the criteria name, if each names one.
 */
export async function runHollow(
  lab: Lab,
  candidates: Candidates,
  named: readonly string[] | undefined,
): Promise<Outcomes> {
  const { focus, rework } = lab.trial;
  const tests = [...candidates.values()].flatMap((found) => found.tests);
  const outcomes: Outcomes = new Map(
    tests
      .filter(({ before }) => before === "errored" || before === "unloaded")
      .map(({ source }) => [source, "unloaded"]),
  );
  const testsText = focus.changed.map(({ text }) => text).join("\n");
  const all = rework.files.flatMap(({ definitions }) => definitions);
  // A new function that only tests call is theirs, and stays, unless a criterion may mean it.
  const isTheTests = (one: Reworked) =>
    named !== undefined &&
    !one.was &&
    mentions(testsText, [one.name]) &&
    !named.some((name) => isCalled(one, name)) &&
    !all.some((other) => other !== one && mentions(other.body, [one.name, ...one.within]));
  const empty = (one: Reworked) => {
    if (isTheTests(one)) return undefined;
    if (one.parameters) return one.idle ?? one.throwing;
    return mentions(testsText, [one.name]) ? one.idle : undefined;
  };
  const asBefore = (one: Reworked) => {
    if (!one.was) return empty(one);
    // A table of exports is a value too, and its old version would lack the new names.
    if (!one.parameters && mentions(one.body, rework.newNames)) return undefined;
    const renames = renamesIn(one);
    return one.withBody(one.was.body.replace(/(?<![\w$.])[\w$]+/g, (word) => renames.get(word) ?? word));
  };
  const onlyFunctions = (one: Reworked) => (one.parameters ? empty(one) : undefined);
  const usingNew = new Set(
    tests
      .filter((test) => mayLackSomething(lab.trial, test, [...rework.newNames, ...rework.changedNames]))
      .map(({ source }) => source),
  );

  for (const bodyOf of [asBefore, onlyFunctions]) {
    // With every function emptied an old truth fails too, so that is no measure of a test that uses nothing new.
    const isOpen = (test: TestCase) => outcomes.get(test) === "unloaded" && (bodyOf === asBefore || usingNew.has(test));
    if (![...outcomes.keys()].some(isOpen)) break;
    lab.trial.onProgress("the tests without the new behaviour");
    const found = await outcomesWith(lab, hollowed(lab.trial, bodyOf), candidates, isOpen);
    for (const [test, outcome] of found) outcomes.set(test, outcome);
  }
  return outcomes;
}

/** Data has no declarations to keep: a changed file is the base's again, and a new one is empty. */
function hollowed({ rework }: Trial, bodyOf: (definition: Reworked) => string | undefined): File[] {
  return rework.files.flatMap((file) => {
    const { path, oldText, definitions } = file;
    if (file.isData) return [{ path, text: oldText ?? (path.endsWith(".json") ? "{}" : "") }];
    const hollow = withBodies(file, definitions.filter(isChanged), bodyOf, definitions.flatMap(oldDefaults));
    return hollow.text === file.text ? [] : [hollow];
  });
}

/** A default value is behaviour, though it stands in the declaration. */
function oldDefaults({ was, parameters }: Reworked): Edit[] {
  const [old, now] = [was?.parameters, parameters].map((one) => one?.each.map(({ text }) => text).join());
  const text = was?.parameters?.list?.text;
  return old === now && parameters?.list && text !== undefined ? [{ ...parameters.list, text }] : [];
}
