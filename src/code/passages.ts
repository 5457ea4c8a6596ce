import type { File } from "../core/repo.ts";
import { definitionsOf, withItsTests } from "../ecosystems/languages.ts";

/** A function with more lines than this is split around the functions inside it. */
const MAX_WHOLE_LINES = 120;
const LINES_BETWEEN = 40;
/** Comments, decorators and attributes, which belong to what follows them. */
const PREAMBLE = /^\s*(?:@|#|\/\/|\/\*|\*)/;

/** A function, a test, or some lines between those. */
export type Passage = {
  readonly path: string;
  /** With its class, as `Order.total`. Lines between functions have none. */
  readonly name?: string;
  readonly line: number;
  readonly text: string;
};

type Span = { readonly name: string; readonly first: number; readonly last: number };

/** Every line of a file is in exactly one. A language with no grammar has only nameless ones. */
export async function passagesOf(file: File): Promise<Passage[]> {
  const lines = file.text.split(/(?<=\n)/);
  const passages: Passage[] = [];
  let next = 0;
  const add = (end: number, name?: string) => {
    const text = lines.slice(next, end).join("");
    if (/\w/.test(text)) passages.push({ path: file.path, name, line: next + 1, text });
    next = end;
  };
  const spans = await spansIn(file, lines);
  const split = spans.filter(
    (span, index) => span.last - span.first >= MAX_WHOLE_LINES && (spans[index + 1]?.first ?? Infinity) < span.last,
  );
  const addBetween = (end: number) => {
    while (next < end) {
      const outer = split.findLast(({ first, last }) => first <= next && next <= last);
      const edges = split.flatMap(({ first, last }) => [first, last + 1]).filter((edge) => edge > next);
      add(Math.min(end, next + LINES_BETWEEN, ...edges), outer?.name);
    }
  };
  for (const span of spans) {
    if (span.first < next || split.includes(span)) continue;
    let first = span.first;
    while (first > next && PREAMBLE.test(lines[first - 1] ?? "")) first--;
    addBetween(first);
    add(span.last + 1, span.name);
  }
  addBetween(lines.length);
  return passages;
}

/** In the order of the file, an outer one before those that it holds. */
async function spansIn(file: File, lines: readonly string[]): Promise<Span[]> {
  let offset = 0;
  const starts = lines.map(({ length }) => {
    offset += length;
    return offset - length;
  });
  const lineAt = (place: number) => starts.findLastIndex((start) => start <= place);
  const functions = (await definitionsOf(file)).flatMap(({ name, within, parameters, start, end }) =>
    parameters
      ? [
          {
            name: [...within.slice(-1), name].join("."),
            first: lineAt(parameters.list?.start ?? start),
            last: lineAt(end - 1),
          },
        ]
      : [],
  );
  const tests = (await withItsTests(file)).tests.flatMap(({ name, text, isGroup, checks }) => {
    const start = file.text.indexOf(text);
    return checks && !isGroup && start >= 0
      ? [{ name: name.join("…"), first: lineAt(start), last: lineAt(start + text.length - 1) }]
      : [];
  });
  return [...tests, ...functions].sort((a, b) => a.first - b.first || b.last - a.last);
}
