import type { ZodType } from "zod";
import { messageOf } from "../core/errors.ts";
import { type Reading, schemaProblems, unreadable } from "../core/problem.ts";

export function parseJson<T>(text: string, schema: ZodType<T>): Reading<T> {
  try {
    const { data, error } = schema.safeParse(JSON.parse(text.trim()));
    return { value: data, problems: schemaProblems(error?.issues.slice(0, 3) ?? []) };
  } catch (error) {
    return unreadable(`cut off or not valid JSON: ${messageOf(error)}`);
  }
}
