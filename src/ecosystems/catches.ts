import type { Node } from "@vscode/tree-sitter-wasm";
import { assertionsAmong } from "./checks.ts";
import { childrenOf, descendantsOf, tokensOf } from "./syntax.ts";

/** The blocks that catch an error and do nothing with it, each with the statement that it is a part of. */
export function silentCatchesIn(root: Node): { readonly attempt: Node; readonly handler: Node }[] {
  return descendantsOf(root, "catch_clause", "except_clause").flatMap((clause) => {
    const [attempt, handler] = [clause.parent, childrenOf(clause).at(-1)];
    if (!attempt || !handler || assertionsAmong(tokensOf(attempt)).length > 0) return [];
    const words = tokensOf(clause).map(({ text }) => text);
    const inside = tokensOf(handler).map(({ text }) => text);
    const error = words.slice(0, -inside.length).findLast((word) => /^\w/.test(word)) ?? "";
    return inside.some((word) => [error, "throw", "raise"].includes(word)) ? [] : [{ attempt, handler }];
  });
}
