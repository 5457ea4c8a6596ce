import { posix } from "node:path";
import type { Change } from "../core/change.ts";
import type { File, Repo } from "../core/repo.ts";
import type { Definition, Edit, Parameters } from "../ecosystems/ecosystem.ts";
import { codeOf, definitionsOf, languageOf } from "../ecosystems/languages.ts";
import { applyEdits } from "../ecosystems/syntax.ts";
import { isSetting } from "./roles.ts";

/** A definition of the change, with its version at the base, wherever that stood. */
export type Reworked = Definition & {
  readonly was?: Definition;
  /** The other names that it gives to old functions, where it does nothing else that is new. */
  readonly aliases?: readonly string[];
};

export type ReworkedFile = File & {
  readonly oldText: string | undefined;
  readonly definitions: readonly Reworked[];
  /** It is text that the product reads, and neither code nor a part of the build. */
  readonly isData: boolean;
};

/** What a change does to the product. */
export type Rework = {
  readonly files: readonly ReworkedFile[];
  /** Those of all its files, changed or not. */
  readonly definitions: readonly Reworked[];
  /** What a test could lack at the base: new or moved definitions and files, functions that take more, and renamed parameters. */
  readonly newNames: readonly string[];
  /** What an old test might have to follow: functions that have gone, changed their names, or no longer take its calls. */
  readonly changedNames: readonly string[];
  readonly movesFiles: boolean;
  readonly changesProduct: boolean;
};

const keyOf = ({ within, name, parameters }: Definition) => `${within} ${name} ${!!parameters}`;

export async function reworkOf(changes: readonly Change[], before: Repo, after: Repo): Promise<Rework> {
  const versions = [];
  for (const { path, isRemoved } of changes) {
    const [text, oldText] = [isRemoved ? undefined : await after.read(path), await before.read(path)];
    const [fresh, old] = [
      await definitionsOf({ path, text: text ?? "" }),
      await definitionsOf({ path, text: oldText ?? "" }),
    ];
    const isSame =
      text !== undefined &&
      oldText !== undefined &&
      (await codeOf({ path, text })) === (await codeOf({ path, text: oldText }));
    const left = new Set(old);
    versions.push({ path, text, oldText, fresh, isSame, twins: twinsAmong(left, fresh), left });
  }

  const gone = new Set(versions.flatMap(({ left }) => [...left]));
  const untouched = versions.flatMap(({ twins }) =>
    [...twins].flatMap(([now, was]) => (now.parameters && now.body === was.body ? [now.name] : [])),
  );
  const files = versions.flatMap(({ path, text, oldText, fresh, twins }) => {
    const moved = twinsAmong(
      gone,
      fresh.filter((definition) => !twins.has(definition)),
    );
    const definitions = fresh.map((one) => {
      const was = twins.get(one) ?? moved.get(one);
      return { ...one, was, isInPlace: twins.has(one), aliases: aliasesIn(one, was, untouched) };
    });
    return text === undefined
      ? []
      : [
          {
            path,
            text,
            oldText,
            definitions,
            isData: !languageOf(path) && !isSetting(path) && !/[\0\uFFFD]/.test(text + oldText),
          },
        ];
  });
  const all = files.flatMap(({ definitions }) => definitions);
  const oldOwners = all.flatMap(({ was, isInPlace }) => (isInPlace ? (was?.within ?? []) : []));
  const added = all.filter(
    ({ was, isInPlace, parameters }) =>
      !isInPlace || (parameters?.each.length ?? 0) > (was?.parameters?.each.length ?? 0),
  );
  // Where a function has gone, a new one may be it under another name.
  const resigned = all.filter(
    ({ was, parameters }) =>
      parameters && (was?.parameters ? !takesOldCalls(was.parameters, parameters) : gone.size > 0),
  );
  const addedFiles = files.filter(({ oldText }) => oldText === undefined).map(({ path }) => path);
  return {
    files,
    definitions: all,
    newNames: unique([
      ...added.map(calledAs),
      ...added.flatMap(({ within }) => within.filter((owner) => !oldOwners.includes(owner))),
      ...all.flatMap((one) => [...renamesIn(one).values(), ...(one.aliases ?? [])]),
      ...addedFiles.map((path) => posix.parse(path).name),
    ]),
    changedNames: unique([...resigned, ...gone].map(calledAs)),
    movesFiles:
      all.some(({ was, isInPlace }) => was && !isInPlace) ||
      (addedFiles.some(languageOf) && versions.some(({ text }) => text === undefined)),
    changesProduct: versions.some(({ isSame }) => !isSame),
  };
}

/** Such as `const abort = kill`, or `abort: kill` added to what a function returns. */
function aliasesIn(
  { name, body }: Definition,
  was: Definition | undefined,
  functions: readonly string[],
): string[] | undefined {
  if (!was) return functions.includes(body) ? [name] : undefined;
  const aliases: string[] = [];
  const rest = body.replace(/(?:[\w$]+\.)*([\w$]+)(?::| =) ([\w$]+)(?=[,;]|\s*$)/gm, (member, alias, value) => {
    const isNew = functions.includes(value) && !was.body.includes(member);
    if (isNew) aliases.push(alias);
    return isNew ? "" : member;
  });
  const [old, now] = [was.body, rest].map((text) => text.replace(/[\s,;\0]/g, ""));
  return aliases.length > 0 && old === now ? aliases : undefined;
}

function takesOldCalls(was: Parameters, now: Parameters): boolean {
  const fits = ({ text, isOptional }: Parameters["each"][number], index: number) => {
    const old = was.each[index];
    return old ? old.text === text && (isOptional || !old.isOptional) : isOptional;
  };
  return was.result === now.result && was.each.length <= now.each.length && now.each.every(fits);
}

/** The parameters that have another name in the same place, by their old one. */
export function renamesIn({ was, parameters }: Reworked): Map<string, string> {
  const [old, now] = [was?.parameters?.names ?? [], parameters?.names ?? []];
  const pairs = old.map((name, index) => [name, now[index] ?? name] as const);
  return new Map(pairs.filter(([from, to]) => !now.includes(from) && !old.includes(to)));
}

export function calledAs({ name, within }: Definition): string {
  return /^(?:constructor|__init__)$/.test(name) ? (within.at(-1) ?? name) : name;
}

/** Takes each twin out of `old`. Overloads go by their parameters first. */
function twinsAmong(old: Set<Definition>, fresh: readonly Definition[]): Map<Definition, Definition> {
  const twins = new Map<Definition, Definition>();
  for (const key of [(one: Definition) => keyOf(one) + one.parameters?.each.map(({ text }) => text), keyOf]) {
    const byKey = new Map<string, Definition[]>();
    for (const one of old) byKey.set(key(one), [...(byKey.get(key(one)) ?? []), one]);
    for (const definition of fresh.filter((one) => !twins.has(one))) {
      const twin = byKey.get(key(definition))?.shift();
      if (twin) twins.set(definition, twin);
      if (twin) old.delete(twin);
    }
  }
  return twins;
}

/** The file with other bodies, for those of its definitions that `bodyOf` gives one. */
export function withBodies<T extends Definition>(
  { path, text }: File,
  definitions: readonly T[],
  bodyOf: (definition: T) => string | undefined,
  others: readonly Edit[] = [],
): File {
  const bodies = definitions.flatMap((one) => {
    const body = bodyOf(one);
    return body === undefined ? [] : [{ start: one.start, end: one.end, text: body }];
  });
  const edits = [...bodies, ...others];
  const outermost = edits.filter(
    (one) => !edits.some((other) => other !== one && other.start <= one.start && one.end <= other.end),
  );
  return { path, text: applyEdits(text, outermost) };
}

export function isChanged({ was, body, aliases }: Reworked): boolean {
  return was?.body !== body && !aliases;
}

/** A class's name stands for all its methods. People write Go's `Sum` as `sum` too. */
export function isCalled({ name, within }: Definition, wanted: string): boolean {
  return name === wanted || name === capitalized(wanted) || within.at(-1) === wanted;
}

export function capitalized(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

export function mentions(text: string, names: readonly string[]): boolean {
  const words = new Set([...text.split(/[^\w$]+/), ...text.split(/[^\w$-]+/)]);
  return names.some((name) => words.has(name));
}

function unique(names: readonly string[]): string[] {
  return [...new Set(names)];
}
