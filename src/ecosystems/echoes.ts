import type { Node } from "@vscode/tree-sitter-wasm";
import { assertionsAmong } from "./checks.ts";
import { ancestorsOf, tokensOf } from "./syntax.ts";

/** What an option, its field, its getter and its setter have in common. */
export function stemOf(name: string): string {
  return name
    .replace(/^(?:[gGsS]et|[iI]s|[hH]as|[wW]ith)(?=[A-Z_])/, "")
    .replace(/[_#]/g, "")
    .toLowerCase();
}

/** The assertions of a test that read back an option that it has given, each as a whole statement. */
export function echoesIn(test: Node): { readonly option: string; readonly statement: Node }[] {
  const tokens = tokensOf(test);
  const given = new Set(tokens.filter((_, index) => isGiven(tokens, index)).map(({ text }) => stemOf(text)));
  return assertionsAmong(tokens).flatMap((assertion) => {
    const statement = ancestorsOf(assertion).findLast(({ type }) => /^(?:expression|assert)_statement$/.test(type));
    if (!statement) return [];
    // Go compares in an `if`, and only reports inside it.
    const around = ancestorsOf(statement).findLast(({ type }) => !/block$|^statement_list$/.test(type));
    const own = tokensOf(around?.type === "if_statement" ? around : statement);
    const read = own.find(
      ({ text }, index) => own[index - 1]?.text === "." && !isGiven(own, index) && given.has(stemOf(text)),
    );
    return read ? [{ option: read.text, statement }] : [];
  });
}

/** As a key, a named argument, the target of an assignment, or a setter that takes something. */
function isGiven(tokens: readonly Node[], index: number): boolean {
  const [before, word = "", next, second] = [-1, 0, 1, 2].map((step) => tokens[index + step]?.text);
  if (!/^\w+$/.test(word)) return false;
  if (next === "(") return second !== ")" && /^(?:[sS]et|[wW]ith)[A-Z_]/.test(word);
  return (next === ":" && before !== ".") || (next === "=" && /^[.(,]$/.test(before ?? ""));
}
