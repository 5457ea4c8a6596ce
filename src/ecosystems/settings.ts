import { parse } from "smol-toml";
import type { ZodType } from "zod";

/** Nothing for a file that is missing or broken. Its own tool says why when it is run. */
export function readToml<T>(text: string | undefined, schema: ZodType<T>): T | undefined {
  try {
    return schema.safeParse(parse(text ?? "", { integersAsBigInt: "asNeeded" })).data;
  } catch {
    return undefined;
  }
}

/** Whether a lock file or a manifest has kept every line that it had, in order, and so every version. */
export function onlyGainsLines(was: string | undefined, is: string | undefined): boolean {
  const lines = is?.split("\n").map((line) => line.trim()) ?? [];
  let next = 0;
  const isKept = (line: string) => {
    next = lines.indexOf(line.trim(), next) + 1;
    return next > 0;
  };
  return was?.split("\n").every(isKept) ?? false;
}
