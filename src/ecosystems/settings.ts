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

/** Whether a lock file or a manifest has kept every line that it had, and so every version. */
export function onlyGainsLines(was: string | undefined, is: string | undefined): boolean {
  const lines = new Set(is?.split("\n").map((line) => line.trim()));
  return was?.split("\n").every((line) => lines.has(line.trim())) ?? false;
}
