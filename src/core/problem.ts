export type Problem = { readonly message: string; readonly line?: number };

/** What a reader made of a file. A value that comes with problems is usable, and the problems are warnings. */
export type Reading<T> = { readonly value: T | undefined; readonly problems: readonly Problem[] };

export function unreadable(message: string, line?: number): Reading<never> {
  return { value: undefined, problems: [{ message, line }] };
}

export function describeProblem(file: string, { message, line }: Problem): string {
  return line === undefined ? `${file}: ${message}` : `${file}, line ${line}: ${message}`;
}

type SchemaIssue = { readonly path: readonly PropertyKey[]; readonly message: string };

export function schemaProblems(issues: readonly SchemaIssue[]): Problem[] {
  return issues.map(({ path, message }) => ({ message: path.length > 0 ? `${path.join(".")}: ${message}` : message }));
}
