import { posix } from "node:path";
import type { File } from "../core/repo.ts";
import { clip, oneLine } from "../thread/markdown.ts";
import type { Codebase } from "./codebase.ts";
import { excerptOf, GAP } from "./excerpt.ts";
import { showGuides } from "./guides.ts";
import type { Passage } from "./passages.ts";
import type { Query } from "./relevance.ts";

const MAX_PASSAGE = 4_000;
const MIN_PASSAGE = 1_000;
const MAX_PER_FILE = 10;

/** What a step that does not explore is given of a repository. */
export type Glimpse = { readonly guides: readonly File[]; readonly outline: Outline; readonly code: readonly File[] };

/** For each path, the names of what it holds. */
export type Outline = { readonly [path: string]: string };

export function glimpseOf({ guides, query, ranked }: Codebase): Glimpse {
  return {
    guides: showGuides(guides, query, 3_000),
    outline: outlineOf(ranked, 800, 4),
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

/** No file may fill it: a large one has many functions that share words with any issue. */
export function outlineOf(passages: readonly Passage[], limit: number, perFile = MAX_PER_FILE): Outline {
  const files = new Map<string, Set<string>>();
  let room = limit;
  for (const { path, name, line, text } of passages) {
    const entry = name ?? `${line} (${clip(oneLine(text), 40)})`;
    const entries = files.get(path) ?? new Set();
    if (entries.size === perFile || entries.has(entry)) continue;
    room -= entry.length + 2 + (entries.size === 0 ? path.length + 4 : 0);
    if (room < 0) break;
    files.set(path, entries.add(entry));
  }
  return Object.fromEntries(Array.from(files, ([path, entries]) => [path, [...entries].join(", ")]));
}

/** The first paths that fit, by folder. */
export function foldersOf(paths: readonly string[], limit: number): Outline {
  const folders = new Map<string, string>();
  let room = limit;
  for (const { dir, base } of paths.map((path) => posix.parse(path))) {
    const known = folders.get(`${dir}/`);
    room -= base.length + 2 + (known ? 0 : dir.length + 4);
    if (room < 0) break;
    folders.set(`${dir}/`, known ? `${known}, ${base}` : base);
  }
  return Object.fromEntries(folders);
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
