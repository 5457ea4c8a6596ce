import { UserError } from "./errors.ts";

export type Problem = { readonly message: string; readonly line?: number };

/** What a reader made of a file. A value that comes with problems is usable, and the problems are warnings. */
export type Reading<T> = { readonly value: T | undefined; readonly problems: readonly Problem[] };

export function unreadable(message: string, line?: number): Reading<never> {
  return { value: undefined, problems: [{ message, line }] };
}

/** For suites in a report and for values in YAML. Readers recurse, and names grow with each level. */
export const MAX_NESTING = 100;
export const TOO_DEEP = `it is nested more than ${MAX_NESTING} deep`;

export function describeProblem(file: string, { message, line }: Problem): string {
  return line === undefined ? `${file}: ${message}` : `${file}, line ${line}: ${message}`;
}

/** For a file without which the work cannot go on. */
export function valueIn<T>(file: string, { value, problems }: Reading<T>): T {
  if (value === undefined) throw new UserError(problems.map((problem) => describeProblem(file, problem)).join("\n"));
  return value;
}

type SchemaIssue = { readonly path: readonly PropertyKey[]; readonly message: string };

export function schemaProblems(issues: readonly SchemaIssue[]): Problem[] {
  return issues.map(({ path, message }) => ({ message: path.length > 0 ? `${path.join(".")}: ${message}` : message }));
}
