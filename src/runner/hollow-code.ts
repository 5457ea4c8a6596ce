import type { File } from "../core/repo.ts";
import { stemOf } from "../ecosystems/echoes.ts";
import type { Edit } from "../ecosystems/ecosystem.ts";
import { definitionsOf } from "../ecosystems/languages.ts";
import { escapeRegExp } from "../ecosystems/runner.ts";
import { calledAs, isCalled, isChanged, mentions, type Reworked, renamesIn, withBodies } from "./rework.ts";
import type { Trial } from "./trial.ts";

/** The names in the `new` criteria. */
export type Named = {
  readonly words: readonly string[];
  /** Whether each criterion names a function of the product, and whether any names one that the base has. */
  readonly isEachAFunction: boolean;
  readonly hasAnOldOne: boolean;
};

/** What is to stand for a changed definition's body. Nothing, where it stays as it is. */
export type BodyOf = (definition: Reworked) => string | undefined;

const ACCESSOR = /^\s*(?:return )?(?:\w+\.)?(\w+)(?: = \w+)?;?\s*$/;

/** `asBefore` gives the base's bodies, or empty ones where there are none. `emptied` empties every changed function. */
export async function hollowBodies(trial: Trial, named: Named): Promise<{ asBefore: BodyOf; emptied: BodyOf }> {
  const { focus, rework } = trial;
  const testsText = focus.changed.map(({ text }) => text).join("\n");
  const productWords = rework.files.flatMap(({ text }) => text.split(/[^\w$]+/));
  const bodies = rework.definitions;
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
    const owners = one.within.filter((owner) => rework.newNames.includes(owner));
    if (named.isEachAFunction)
      return !bodies.some((other) => other !== one && mentions(other.body, [one.name, ...owners]));
    const isInternal = /^_.*[^_]$/.test(one.name) || (!one.parameters && named.words.length > 0);
    return isInternal && one.within.length === 0 && productWords.filter((word) => word === one.name).length === 1;
  };
  // A new field's getter and setter are as much a declaration as it is, where the tests themselves fill it in.
  const ownTests = focus.changed.flatMap(({ path, text }) => (focus.inline.has(path) ? [] : [text])).join("\n");
  const isUnaskedSetter = ({ name, was }: Reworked) =>
    !was && named.hasAnOldOne && /^[sS]et/.test(name) && !named.words.includes(name) && mentions(ownTests, [name]);
  const isFilledByTests = ({ was, body }: Reworked) => {
    const field = ACCESSOR.exec(body)?.[1];
    if (was || !field || rework.files.some(({ oldText = "" }) => new RegExp(`\\.${field}\\b`).test(oldText)))
      return false;
    const hasSetter = bodies.some((one) => stemOf(one.name) === stemOf(field) && isUnaskedSetter(one));
    return hasSetter || ownTests.includes(`.${field} = `);
  };
  const empty = (one: Reworked) => {
    if (isTheTests(one) || isWiredByTests(one) || isStub(one) || isFilledByTests(one)) return undefined;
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
  return { asBefore, emptied: (one) => (one.parameters ? empty(one) : undefined) };
}

/** A new function that takes something, and only gives back a constant, is as empty as it can be made. */
function isStub({ was, parameters, body }: Reworked): boolean {
  const taken = parameters?.names.filter((name) => name !== "self" && name !== "cls") ?? [];
  const isConstant = /^\s*(?:return )?[\w.:<>!"', ]*[()[\]{}]*;?\s*$/.test(body);
  return !was && taken.length > 0 && isConstant && !mentions(body, [...taken, "self", "this", "arguments"]);
}

/** Data has no declarations to keep: a changed file is the base's again, and a new one is empty. */
export function hollowed({ rework }: Trial, bodyOf: BodyOf): File[] {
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
