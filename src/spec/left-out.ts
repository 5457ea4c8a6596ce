import { clip } from "../thread/markdown.ts";
import type { LeftOut } from "./reader/index.ts";

export const LEFT_OUT_HEADING = "Left out";

const MAX_QUOTE = 400;
const MAX_NAMED_FOR_A_REASON = 5;

export function quoted(text: string, limit = MAX_QUOTE): string {
  const start = clip(text, limit);
  return `“${start}${start !== text && start.split("`").length % 2 === 0 ? "`" : ""}”`;
}

export function describeLeftOut({ text, reason }: LeftOut): string {
  return `${quoted(text)}: ${reason.replace(/\.$/, "")}.`;
}

/** A spec has dozens of requirements beside its scenarios, so where one reason holds for many, their lines stand for them. */
export function describeLeftOutOf(path: string, leftOut: readonly LeftOut[]): string[] {
  return [...new Set(leftOut.map(({ reason }) => reason))].flatMap((reason) => {
    const [first, ...others] = leftOut.filter((one) => one.reason === reason);
    if (!first) return [];
    if (others.length < MAX_NAMED_FOR_A_REASON)
      return [first, ...others].map((one) => `\`${path}\`, line ${one.line}, ${describeLeftOut(one)}`);
    const lines = `lines ${first.line} to ${others.at(-1)?.line}`;
    return [`\`${path}\`, ${lines}, ${quoted(first.text, 60)} and ${others.length} more like it: ${reason}.`];
  });
}
