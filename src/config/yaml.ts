import { isMap, isNode, isScalar, Lexer, LineCounter, parseDocument } from "yaml";
import { messageOf } from "../core/errors.ts";
import { MAX_NESTING, type Reading, TOO_DEEP, unreadable } from "../core/problem.ts";

export type Mapping = {
  readonly data: { readonly [key: string]: unknown };
  lineOf(path: readonly string[]): number | undefined;
};

/** Reads a YAML mapping. An empty file is an empty one. */
export function readMapping(text: string): Reading<Mapping> {
  if (text.includes("\0")) return unreadable("is not UTF-8 text. Save it as UTF-8");
  const lineCounter = new LineCounter();
  // Indentation pasted from a web page is made of no-break spaces, which YAML would take as part of a key.
  const source = text.replace(/\r\n?/g, "\n").replace(/\p{Zs}/gu, " ");
  if (hasDeepBrackets(source)) return unreadable(TOO_DEEP);
  const document = parseDocument(source, { lineCounter, prettyErrors: false, merge: true });
  const [error] = document.errors;
  if (error?.code === "RESOURCE_EXHAUSTION") return unreadable(TOO_DEEP);
  if (error) return unreadable(`not valid YAML: ${error.message}`, lineCounter.linePos(error.pos[0]).line);

  const lineOf = (path: readonly string[]) => {
    const parent = document.getIn(path.slice(0, -1), true);
    const pair = isMap(parent) ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1)) : undefined;
    return isNode(pair?.key) && pair.key.range ? lineCounter.linePos(pair.key.range[0]).line : undefined;
  };
  try {
    const data: unknown = document.toJS() ?? {};
    if (isTooDeep(data)) return unreadable(`${TOO_DEEP}, or refers to itself`);
    return isMapping(data) ? { value: { data, lineOf }, problems: [] } : unreadable("expected `key: value` lines", 1);
  } catch (error) {
    return unreadable(`not valid YAML: ${messageOf(error)}`);
  }
}

export function isMapping(value: unknown): value is { [key: string]: unknown } {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The parser keeps a kilobyte for each open bracket, so these are counted first. */
function hasDeepBrackets(source: string): boolean {
  let depth = 0;
  for (const token of new Lexer().lex(source)) {
    if (token === "[" || token === "{") depth += 1;
    if (token === "]" || token === "}") depth -= 1;
    if (depth > MAX_NESTING) return true;
  }
  return false;
}

function isTooDeep(value: unknown, depth = 0): boolean {
  return (
    typeof value === "object" &&
    value !== null &&
    (depth > MAX_NESTING || Object.values(value).some((inner) => isTooDeep(inner, depth + 1)))
  );
}
