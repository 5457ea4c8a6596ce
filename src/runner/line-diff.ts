import { diffArrays } from "diff";
import { clip } from "../thread/markdown.ts";

const MAX_LINES_A_SIDE = 6;

/** The first lines in which two texts differ, each after `-` or `+`, and without their indentation. */
export function differenceOf(was: string, now: string): string {
  const linesOf = (text: string) =>
    text
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => line !== "");
  const parts = diffArrays(linesOf(was), linesOf(now), { timeout: 1_000 }) ?? [];
  const side = (sign: string, isOfSide: (part: (typeof parts)[number]) => boolean) =>
    parts
      .filter(isOfSide)
      .flatMap(({ value }) => value)
      .slice(0, MAX_LINES_A_SIDE)
      .map((line) => `${sign} ${clip(line, 200)}`);
  return [...side("-", ({ removed }) => removed), ...side("+", ({ added }) => added)].join("\n");
}
