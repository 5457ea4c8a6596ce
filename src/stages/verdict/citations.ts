import type { Repo } from "../../core/repo.ts";
import { oneLine } from "../../thread/markdown.ts";
import type { Diff } from "./diffs.ts";
import type { Place } from "./types.ts";

/** A shorter quote is found anywhere, unless it is a whole line. */
const MIN_QUOTE = 8;

export type Citation = { readonly path: string; readonly quote: string };

/** Where a quote stands in a file of the change. Only those are looked in, so that no path from a model is ever opened. */
export async function findInFile(
  { path, quote }: Citation,
  head: Repo,
  shown: readonly string[],
): Promise<Place | undefined> {
  const lines = shown.includes(path) ? (await head.read(path))?.split("\n") : undefined;
  const index = lines?.findIndex((line) => holds(line, quote)) ?? -1;
  return index < 0 ? undefined : { path, line: index + 1 };
}

/** Where a quote stands among the lines that a change adds or removes. A removed one has no line number. */
export function findInDiff({ path, quote }: Citation, diffs: readonly Diff[]): Place | undefined {
  const diff = diffs.find((candidate) => candidate.path === path);
  const [line] = [...(diff?.added ?? [])].find(([, text]) => holds(text, quote)) ?? [];
  return line !== undefined || diff?.removed.some((text) => holds(text, quote)) ? { path, line } : undefined;
}

function holds(line: string, quote: string): boolean {
  const [text, first] = [oneLine(line), oneLine(quote.trim().split("\n")[0] ?? "")];
  return first !== "" && (first.length >= MIN_QUOTE ? text.includes(first) : text === first);
}
