import type { File } from "../core/repo.ts";
import type { Codebase } from "./codebase.ts";
import { excerptOf, GAP } from "./excerpt.ts";
import { showGuides } from "./guides.ts";
import type { Passage } from "./passages.ts";
import type { Query } from "./relevance.ts";

const MAX_PASSAGE = 4_000;
const MIN_PASSAGE = 1_000;

/** What a step that does not explore is given of a repository. */
export type Glimpse = { readonly guides: readonly File[]; readonly outline: Outline; readonly code: readonly File[] };

/** For each file, its passages' names and first lines. */
export type Outline = { readonly [path: string]: readonly string[] };

export function glimpseOf({ guides, query, ranked }: Codebase): Glimpse {
  return {
    guides: showGuides(guides, query, 3_000),
    outline: outlineOf(ranked, 1_200),
    code: showCode(ranked, query, 3_000),
  };
}

/** The first that fit, by file and in the order of their lines. A long one is cut down to what bears on the query. */
export function showCode(passages: readonly Passage[], query: Query, limit: number): File[] {
  const shown: Passage[] = [];
  let room = limit;
  for (const passage of new Set(passages)) {
    if (room < Math.min(passage.text.length, MIN_PASSAGE)) break;
    const text = excerptOf(passage.text, query, Math.min(room, MAX_PASSAGE));
    room -= text.length + headingOf(passage).length;
    shown.push({ ...passage, text });
  }
  return Array.from(byFile(shown), ([path, own]) => ({
    path,
    text: own.map((one) => headingOf(one) + one.text).join(""),
  }));
}

export function outlineOf(passages: readonly Passage[], limit: number): Outline {
  const entryOf = ({ name, line, signature }: Passage) => `${name ?? line}: ${signature}`;
  let room = limit;
  const fitting = [...new Set(passages)].filter((passage) => {
    room -= entryOf(passage).length + 8;
    return room >= 0;
  });
  return Object.fromEntries(Array.from(byFile(fitting), ([path, own]) => [path, own.map(entryOf)]));
}

function headingOf({ name, line }: Passage): string {
  return `${GAP} line ${line}${name === undefined ? "" : `, ${name}`}\n`;
}

function byFile(passages: readonly Passage[]): Map<string, Passage[]> {
  const files = new Map<string, Passage[]>();
  for (const passage of passages) files.set(passage.path, [...(files.get(passage.path) ?? []), passage]);
  for (const own of files.values()) own.sort((a, b) => a.line - b.line);
  return files;
}
