/** A piece of a text as its author meant it, whichever Markdown they used for it. */
export type Entry = {
  /**
   * A `label` does a heading's job without being one. A `case` is a heading or a line with an id, or a named scenario.
   * A `point` is a paragraph that opens in bold.
   */
  readonly form: "heading" | "label" | "case" | "item" | "point" | "prose" | "code";
  /** On one line, without its bullet and without what is struck out. */
  readonly text: string;
  readonly line: number;
  /** With this, it takes what follows as its children, up to the next entry of the same or a lower rank. */
  readonly rank?: number;
  readonly box?: "ticked" | "empty";
  /** Its number in its list, such as `2` or `1.2`. */
  readonly number?: string;
  /** The struck-out words that it opens with. */
  readonly struck?: string;
  readonly children: readonly Entry[];
};

/** Below the six depths of heading. */
export const RANK = { bold: 7, lineWithId: 8, plain: 9 } as const;

export function isLabel({ form }: Entry): boolean {
  return form === "heading" || form === "label";
}

export function everyEntry(entries: readonly Entry[]): Entry[] {
  return entries.flatMap((entry) => [entry, ...everyEntry(entry.children)]);
}

export function withLead(lead: string, text: string): string {
  if (lead === "" || text === "") return lead + text;
  return /[.:,;!?：。]$/.test(lead) ? `${lead} ${text}` : `${lead}: ${text}`;
}

/** An entry and all that stands under it, as one text. */
export function wholeText({ text, children }: Entry): string {
  return withLead(text, inOneText(children.filter((child) => !isStruckOut(child)).map(wholeText)));
}

export function inOneText(texts: readonly string[], separator = ";"): string {
  return texts
    .map((text, index) => (index === texts.length - 1 || /[.:,;!?：。，、]$/.test(text) ? text : text + separator))
    .join(" ");
}

/** What follows struck-out words is their new wording if it repeats enough of them, and else a note on their going. */
export function isStruckOut({ struck, text }: Entry): boolean {
  if (struck === undefined) return false;
  const [old, rest] = [wordsOf(struck), wordsOf(text)];
  if (rest.length === 0 || /#\d/.test(text)) return true;
  if (old.length <= 2) return rest.length <= 2;
  return old.filter((word) => rest.includes(word)).length < old.length / 3;
}

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]{1,2}|[\p{L}\p{N}]+/gu) ?? [];
}
