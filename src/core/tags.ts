/** It stands by itself, or as a word of a name in camel case. */
const TAG =
  /(?:(?<![\p{L}\p{N}])(?:[tT]est)?[aA][cC]|(?<=[\p{Ll}\p{N}])AC|(?<=\p{L})Ac)[-_]?(\d+)(?:[._](\d+))?(?![\p{Ll}\p{Lo}\p{N}])/gu;

/** What to put in a test's name: `AC-42.1` for criterion 1 of issue 42, or `AC-1` where there is no issue. */
export function tagFor(issue: number | undefined, criterionId: string): string {
  return issue === undefined ? criterionId : criterionId.replace("AC-", `AC-${issue}.`);
}

/** The tags in a name, each as `tagFor` spells it. Names that must be identifiers use `ac_42_1` or `FreeAtFiftyAC42_1`. */
export function tagsIn(name: string): string[] {
  return Array.from(name.matchAll(TAG), ([, first, second]) =>
    second === undefined ? `AC-${Number(first)}` : `AC-${Number(first)}.${Number(second)}`,
  );
}

/** The letters and digits of a name, which stay the same when it gains a tag. */
export function bareName(name: string): string {
  return name.replace(TAG, (tag) => /^[tT]est/.exec(tag)?.[0] ?? "").replace(/[^\p{L}\p{N}]/gu, "");
}
