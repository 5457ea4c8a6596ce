import { readEvent } from "../core/events.ts";
import { descendantsOf, parseMarkdown } from "../thread/markdown.ts";
import { readRecord } from "../thread/record.ts";
import { VERDICT } from "./outcome.ts";

const MAX_EXAMPLES = 3;
const MAX_EXAMPLE = 800;

/** What the first of these comments that holds a verdict asks the checks to measure. */
export function askedOfTheChecks(comments: readonly string[]) {
  const record = comments.map((body) => readRecord(body)?.record).find((one) => one?.key === VERDICT);
  const events = record?.events ?? [];
  return {
    challenges: events.flatMap((event) => readEvent("challenges", event) ?? []).at(-1)?.list ?? [],
    adopted: events.flatMap((event) => readEvent("adopted", event) ?? []).at(-1)?.criteria ?? [],
  };
}

/** An issue's short blocks of code. */
export function examplesIn(text: string): string[] {
  const blocks = descendantsOf(parseMarkdown(text).root).flatMap((node) => (node.type === "code" ? [node.value] : []));
  return blocks.filter(({ length }) => length <= MAX_EXAMPLE).slice(0, MAX_EXAMPLES);
}
