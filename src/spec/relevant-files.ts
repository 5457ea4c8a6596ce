import { posix } from "node:path";
import type { Cues } from "./cues.ts";

const MAX_FILES = 5;
const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|swift|c|cc|cpp|h|hpp|scala|ex|vue|svelte)$/;
const NOT_PRODUCT =
  /(?:^|\/)(?:tests?|__tests__|docs?|examples?|vendor|node_modules|\.[^/]+)\/|[._]test\.|(?:^|\/)test_/;

export function sourceFiles(paths: readonly string[]): string[] {
  return paths.filter((path) => SOURCE.test(path) && !NOT_PRODUCT.test(path));
}

/** Source files that the issue names, by their path or by a word of its title or its code that only one file bears. */
export function filesNamedIn(title: string, { names }: Pick<Cues, "names">, paths: readonly string[]): string[] {
  const sources = sourceFiles(paths);
  const byPath = sources.filter((path) => names.some((name) => name === path || name.endsWith(`/${path}`)));
  const words = new Set([title, ...names].flatMap((text) => text.toLowerCase().match(/\w{4,}/g) ?? []));
  const byWord = [...words].flatMap((word) => {
    const bearers = sources.filter((path) => posix.parse(path).name.toLowerCase() === word);
    return bearers.length === 1 ? bearers : [];
  });
  return [...new Set([...byPath, ...byWord])].slice(0, MAX_FILES);
}
