import { diff3Merge } from "node-diff3";
import { normalize } from "../../thread/markdown.ts";

/**
 * Carries a change from one of our renderings to the next over into the file as people have it, with their own
 * headings, notes and bullets. Where both touch the same lines, ours are taken, and theirs too if they say something else.
 */
export function withTheirEdits(theirs: string, old: string, fresh: string): string {
  const wordsOf = (line: string) =>
    line
      .replace(/\]\(\S*\)|^\s*\d+[.)]|\[[ xX]\]/g, "")
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim();
  const known = ` ${old.split("\n").map(wordsOf).join(" ").replace(/ +/g, " ")} `;
  const isTheirOwn = (line: string) => !known.includes(` ${wordsOf(line)} `);
  return diff3Merge(normalize(theirs).split("\n"), old.split("\n"), fresh.split("\n"), { excludeFalseConflicts: true })
    .flatMap(({ ok, conflict }) => {
      if (!conflict) return ok ?? [];
      const own = conflict.a.filter((line) => wordsOf(line) !== "" && isTheirOwn(line));
      return own.length > 0 ? [...conflict.b, "", ...own, ""] : conflict.b;
    })
    .join("\n");
}
