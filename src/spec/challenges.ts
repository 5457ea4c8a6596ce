import { type Challenge, readEvent } from "../core/events.ts";
import { descendantsOf, parseMarkdown } from "../thread/markdown.ts";
import { readRecord } from "../thread/record.ts";
import { VERDICT } from "./outcome.ts";

const MAX_EXAMPLES = 3;
const MAX_EXAMPLE = 800;

/** The challenges in the first of these comments that holds a verdict. */
export function challengesIn(comments: readonly string[]): readonly Challenge[] {
  const record = comments.map((body) => readRecord(body)?.record).find((one) => one?.key === VERDICT);
  return record?.events.flatMap((event) => readEvent("challenges", event) ?? []).at(-1)?.list ?? [];
}

/** An issue's short blocks of code. */
export function examplesIn(text: string): string[] {
  const blocks = descendantsOf(parseMarkdown(text).root).flatMap((node) => (node.type === "code" ? [node.value] : []));
  return blocks.filter(({ length }) => length <= MAX_EXAMPLE).slice(0, MAX_EXAMPLES);
}
