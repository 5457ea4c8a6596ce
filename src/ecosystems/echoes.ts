import type { Node } from "@vscode/tree-sitter-wasm";
import { assertionsAmong, isValue } from "./checks.ts";
import { ancestorsOf, tokensOf } from "./syntax.ts";

/** What may stand in an assertion beside the option: a runner's own words, a truth, or nothing. */
const PLAIN = /^(?:t|self|true|false|null|nil|none|undefined)$/i;

/** What an option, its field, its getter and its setter have in common. */
export function stemOf(name: string): string {
  return name
    .replace(/^(?:[gGsS]et|[iI]s|[hH]as|[wW]ith)(?=[A-Z_])/, "")
    .replace(/[_#]/g, "")
    .toLowerCase();
}

/** The statements of a test that assert no more than that an option holds what the test has given it. */
export function echoesIn(test: Node): { readonly option: string; readonly statement: Node }[] {
  const tokens = tokensOf(test);
  const given = tokens.flatMap(({ text }, index) =>
    isGiven(tokens, index) ? [{ stem: stemOf(text), value: tokens[index + 2]?.text }] : [],
  );
  const assertions = assertionsAmong(tokens);
  return assertions.flatMap((assertion) => {
    const statement = ancestorsOf(assertion).findLast(({ type }) => /^(?:expression|assert)_statement$/.test(type));
    if (!statement) return [];
    // Go compares in an `if`, and only reports inside it.
    const around = ancestorsOf(statement).findLast(({ type }) => !/block$|^statement_list$/.test(type));
    const own = tokensOf(around?.type === "if_statement" ? around : statement);
    const isMember = (index: number) => own[index - 1]?.text === ".";
    const option = own.find(
      ({ text }, index) => isMember(index) && !isGiven(own, index) && given.some(({ stem }) => stem === stemOf(text)),
    );
    if (!option?.parent) return [];

    const { startIndex, endIndex } = option.parent;
    const others = own
      .filter((token, index) => isValue(token) || (token.type === "identifier" && !isMember(index)))
      .filter((token) => token.startIndex < startIndex || endIndex <= token.startIndex)
      .filter((token) => !assertions.some(({ id }) => id === token.id));
    const isAsGiven = ({ text }: Node) =>
      given.some(({ stem, value }) => stem === stemOf(option.text) && value === text);
    return others.every((token) => PLAIN.test(token.text) || isAsGiven(token))
      ? [{ option: option.text, statement }]
      : [];
  });
}

/** As a key, a named argument, the target of an assignment, or a setter that takes something. */
function isGiven(tokens: readonly Node[], index: number): boolean {
  const [before, word = "", next, second] = [-1, 0, 1, 2].map((step) => tokens[index + step]?.text);
  if (!/^\w+$/.test(word)) return false;
  if (next === "(") return second !== ")" && /^(?:[sS]et|[wW]ith)[A-Z_]/.test(word);
  return (next === ":" && before !== ".") || (next === "=" && /^[.(,]$/.test(before ?? ""));
}
