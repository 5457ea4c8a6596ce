const CALLED = /[A-Za-z_$][\w$]*(?=!?\s*(?:<[^()]*>)?\()/g;
const PATH = /^[@.#]?[A-Za-z_$][\w$]*(?:(?:\.|::|#|->)[A-Za-z_$][\w$]*)*$/;

/** The names by which a criterion may mean functions: what each code span calls, or else what it ends in. */
export function namesIn(criterion: string): string[] {
  const spans = Array.from(criterion.matchAll(/`([^`]+)`/g), ([, span = ""]) => span.replace(/"[^"]*"|'[^']*'/g, '""'));
  const inSpans = spans.flatMap((span) => span.match(CALLED) ?? (PATH.test(span) ? (/[\w$]+$/.exec(span) ?? []) : []));
  const bare = criterion.replace(/`[^`]*`/g, "").match(/[A-Za-z_$][\w$]*(?=\((?!s\)))/g) ?? [];
  return [...new Set([...inSpans, ...bare])].sort();
}
