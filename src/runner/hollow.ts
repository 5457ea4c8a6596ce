import type { File } from "../core/repo.ts";
import type { Edit } from "../ecosystems/ecosystem.ts";
import { definitionsOf } from "../ecosystems/languages.ts";
import { escapeRegExp } from "../ecosystems/runner.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { type Candidates, testsOf } from "./candidates.ts";
import { mayLackSomething } from "./compare.ts";
import type { Lab } from "./lab.ts";
import { type Outcomes, outcomesWith } from "./outcomes.ts";
import type { Named } from "./reach.ts";
import { calledAs, isCalled, isChanged, mentions, type Reworked, renamesIn, withBodies } from "./rework.ts";
import { mayReadTheSource, quoting } from "./source-readers.ts";
import type { Trial } from "./trial.ts";

/**
 * Runs the tests that could not get as far as the behaviour at the base, on the change's declarations with the base's
 * bodies, or with empty ones where there are none. If that does not load, the old bodies do not fit the new
 * declarations, and every changed function is emptied.
 */
export async function runHollow(lab: Lab, candidates: Candidates, named: Named): Promise<Outcomes> {
  const { focus, rework } = lab.trial;
  const tests = testsOf(candidates);
  const outcomes: Outcomes = new Map(
    tests
      .filter(({ before }) => before === "errored" || before === "unloaded")
      .map(({ source }) => [source, "unloaded"]),
  );
  const testsText = focus.changed.map(({ text }) => text).join("\n");
  const productWords = rework.files.flatMap(({ text }) => text.split(/[^\w$]+/));
  const bodies = rework.files.flatMap(({ definitions }) => definitions);
  const ownFunctions = (await Promise.all(focus.changed.map(definitionsOf))).flat();
  // The product does not call it, so the tests do, from a subclass's method that takes the place of an old one.
  const isWiredByTests = ({ name, within }: Reworked) => {
    const owner = within.at(-1);
    if (!owner || named.words.includes(name) || bodies.some(({ body }) => mentions(body, [name]))) return false;
    const isExtended = new RegExp(`(?:extends |class \\w+\\([^)]*)\\b${escapeRegExp(owner)}\\b`).test(testsText);
    const old = bodies.filter((one) => one.was && one.within.at(-1) === owner && calledAs(one) !== owner);
    return (
      isExtended && ownFunctions.some((own) => old.some((one) => one.name === own.name) && mentions(own.body, [name]))
    );
  };
  // What is new, and only tests use, is theirs and stays, unless a criterion may mean it.
  const isTheTests = (one: Reworked) => {
    if (one.was || !mentions(testsText, [one.name]) || named.words.some((name) => isCalled(one, name))) return false;
    if (named.isEachAFunction)
      return !bodies.some((other) => other !== one && mentions(other.body, [one.name, ...one.within]));
    const isInternal = /^_.*[^_]$/.test(one.name) || (!one.parameters && named.words.length > 0);
    return isInternal && one.within.length === 0 && productWords.filter((word) => word === one.name).length === 1;
  };
  const empty = (one: Reworked) => {
    if (isTheTests(one) || isWiredByTests(one) || isStub(one)) return undefined;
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
  // A test that only looks for the change's text is then not failed by its absence.
  const isRead = tests.some((test) => mayReadTheSource(lab.trial, test));
  const withItsText = (file: File) => quoting(file, rework.files.find(({ path }) => path === file.path)?.text ?? "");

  for (const bodyOf of [asBefore, onlyFunctions]) {
    // With every function emptied an old truth fails too, so that is no measure of a test that uses nothing new.
    const isOpen = (test: TestCase) => outcomes.get(test) === "unloaded" && (bodyOf === asBefore || usingNew.has(test));
    if (![...outcomes.keys()].some(isOpen)) break;
    lab.trial.onProgress("the tests without the new behaviour");
    const files = hollowed(lab.trial, bodyOf).map((file) => (isRead ? withItsText(file) : file));
    const found = await outcomesWith(lab, files, candidates, isOpen);
    for (const [test, outcome] of found) outcomes.set(test, outcome);
  }
  return outcomes;
}

/** A new function that takes something, and only gives back a constant, is as empty as it can be made. */
function isStub({ was, parameters, body }: Reworked): boolean {
  const taken = parameters?.names.filter((name) => name !== "self" && name !== "cls") ?? [];
  const isConstant = /^\s*(?:return )?[\w.:<>!"', ]*[()[\]{}]*;?\s*$/.test(body);
  return !was && taken.length > 0 && isConstant && !mentions(body, [...taken, "self", "this", "arguments"]);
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
