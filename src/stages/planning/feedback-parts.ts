import type { Statement } from "../../spec/brief.ts";
import { casesOf, withCodeJoined } from "../../spec/reader/cases.ts";
import { type Entry, isLabel } from "../../spec/reader/entry.ts";
import { meaningOf } from "../../spec/reader/labels.ts";
import { withScenariosJoined } from "../../spec/reader/scenarios.ts";
import { treeOf } from "../../spec/reader/tree.ts";
import { splitSentences } from "../../spec/sentences.ts";
import { withoutQuotes } from "../../thread/own-words.ts";

/** A reviewer's words, and for a line comment the line that they are about. */
export type Feedback = Statement & { readonly id: number; readonly line?: string; readonly review?: number };

/** One thing that a reviewer asks. It is applied, or the answer says why not. */
export type Part = Feedback & { readonly role: "listed" | "sentence" | "excluded" | "aside" };

const COURTESY =
  /^\W*(?:thanks?(?: you)?|lgtm|(?:this )?looks (?:good|great|fine)|nice|great|hi|hello)(?: (?:a lot|overall|to me|work|job|all|otherwise))?\W*$/i;
/** Markdown would take such a line for more of the one above. */
const LINE_WITH_A_REQUEST = /\n(?=(?:(?:please )?(?:remove|drop|delete|make) )?`?AC-\d)/gi;
const NEXT_REQUEST = /(?<=[.!;]) +(?=(?:(?:please )?(?:remove|drop|delete|make) )?`?AC-\d)/i;

export function partsOfFeedback(feedback: Feedback): Part[] {
  const partsIn = (entries: readonly Entry[], under?: "excluded" | "aside"): Part[] =>
    withScenariosJoined(withCodeJoined(entries)).flatMap((entry) => {
      if (/^`?AC-\d/i.test(entry.text) && entry.children[0]?.form === "prose")
        return partsIn([{ ...entry, children: [] }, ...entry.children], under);
      const heads = isLabel(entry) && entry.children.length > 0;
      const meaning = heads ? meaningOf(entry.text) : undefined;
      if (meaning === "excluded" || meaning === "aside") return partsIn(entry.children, meaning);
      if (heads && !/\b(?:should|must|AC-\d+)\b/i.test(entry.text)) return partsIn(entry.children, under);
      const isListed = entry.form === "item" || (heads && entry.children.some(({ form }) => form === "item"));
      return casesOf(entry)
        .filter(({ isStruck }) => !isStruck)
        .flatMap(({ text }) => (isListed ? [text] : requestsIn(text)))
        .map((text): Part => ({ ...feedback, text, role: under ?? (isListed ? "listed" : "sentence") }));
    });
  return partsIn(treeOf(withoutQuotes(feedback.text).replace(LINE_WITH_A_REQUEST, "\n\n"))).filter(
    ({ text }) => text !== "" && !COURTESY.test(text),
  );
}

/** A criterion's new wording may run to several sentences. */
function requestsIn(text: string): string[] {
  return text.split(NEXT_REQUEST).flatMap((piece) => (/^`?AC-\d+`?:/i.test(piece) ? [piece] : splitSentences(piece)));
}
