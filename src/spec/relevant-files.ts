import { posix } from "node:path";
import type { Cues } from "./cues.ts";

const MAX_FILES = 5;

/** Source files that the issue names, by their path or by a word of its title or its code that only one file bears. */
export function filesNamedIn(title: string, { names }: Pick<Cues, "names">, sources: readonly string[]): string[] {
  const byPath = sources.filter((path) => names.some((name) => name === path || name.endsWith(`/${path}`)));
  const words = new Set([title, ...names].flatMap((text) => text.toLowerCase().match(/\w{4,}/g) ?? []));
  const byWord = [...words].flatMap((word) => {
    const bearers = sources.filter((path) => posix.parse(path).name.toLowerCase() === word);
    return bearers.length === 1 ? bearers : [];
  });
  return [...new Set([...byPath, ...byWord])].slice(0, MAX_FILES);
}
