import { type File, readFiles } from "../core/repo.ts";
import type { Definition } from "../ecosystems/ecosystem.ts";
import { definitionsOf, languageOf } from "../ecosystems/languages.ts";
import { filesMentioning } from "./git.ts";
import { capitalized, isCalled, isChanged, mentions } from "./rework.ts";
import { productUsersOf } from "./roles.ts";
import type { Trial } from "./trial.ts";

/** A file of the product, with the functions in it that a test must reach. */
export type Target = File & { readonly functions: readonly Definition[] };

const MAX_FILES = 60;
/** Code that stands beside the product, and may well have its own `parse`. */
const BESIDE = /(?:^|\/)(?:_?examples?|docs?|bench\w*|scripts|vendor)\//;

/** Where the base has a function of that name, a new namesake in another file or a new class counts only if the product uses it. */
export async function targetsNamed(names: readonly string[], criteria: string, trial: Trial): Promise<Target[]> {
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
    target.functions.filter((one) => !isAdded(one, target, trial)).map((one) => ({ key: keyOf(one), one, target })),
  );
  const kept: Target[] = [];
  for (const target of targets) {
    const isNamesake = (one: Definition) =>
      isAdded(one, target, trial) && old.some((other) => other.target !== target && other.key === keyOf(one));
    const isStray = ({ name, within: [owner] }: Definition) => {
      const namesakes = old.flatMap(({ one }) => (one.name === name ? [one] : []));
      return !!owner && namesakes.length > 0 && isUnused(owner, namesakes, criteria, trial);
    };
    const functions = target.functions.filter((one) => !isStray(one));
    if (!functions.every(isNamesake) || (functions.length > 0 && (await isUsed(target, trial))))
      kept.push({ ...target, functions });
  }
  return kept;
}

/** A new class that the product names only where it declares it, and that no criterion speaks of: "CSV" would of `CsvReader`. */
function isUnused(owner: string, namesakes: readonly Definition[], criteria: string, { rework }: Trial): boolean {
  const wordsOf = (name: string) => name.split(/(?<=[a-z\d])(?=[A-Z])|_/).map((word) => word.toLowerCase());
  const shared = namesakes.flatMap(({ name, within }) => [name, ...within]).flatMap(wordsOf);
  const isMeant = wordsOf(owner).some(
    (word) => word && !shared.includes(word) && criteria.toLowerCase().includes(word),
  );
  const uses = rework.files.flatMap(({ text }) => text.split(/[^\w$]+/)).filter((word) => word === owner);
  return !isMeant && uses.length === 1 && !rework.files.some(({ oldText = "" }) => mentions(oldText, [owner]));
}

export function isAdded({ start }: Definition, { path }: File, { rework }: Trial): boolean {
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
export function changedFunctions({ rework }: Trial): Target[] {
  const values = rework.definitions.flatMap((one) => (!one.parameters && isChanged(one) ? [one.name] : []));
  return rework.files.map((file) => ({
    ...file,
    functions: file.definitions.filter((one) => one.parameters && (isChanged(one) || mentions(one.body, values))),
  }));
}
