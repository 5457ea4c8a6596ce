import type { Node } from "@vscode/tree-sitter-wasm";
import { assertionsAmong } from "./checks.ts";
import { isLoopBody } from "./loops.ts";
import { ancestorsOf, childrenOf, descendantsOf, tokensOf } from "./syntax.ts";

/** A type that a clause picks out, other than those that stand for any error. */
const A_TYPE = /^(?!(?:Exception|BaseException|RuntimeException|Throwable|Error)$)[A-Z]/;

/**
 * The blocks that hide what the function `name` throws: they catch any error, or call it another way, and nothing
 * there asserts. In a loop, an error may be how the work ends.
 */
export function silentCatchesIn(root: Node, name: string): { readonly attempt: Node; readonly handler: Node }[] {
  return descendantsOf(root, "catch_clause", "except_clause").flatMap((clause) => {
    const [attempt, handler] = [clause.parent, childrenOf(clause).at(-1)];
    if (!attempt || !handler || assertionsAmong(tokensOf(attempt)).length > 0) return [];
    const [all = [], own = [], inside = []] = [attempt, clause, handler].map((node) =>
      tokensOf(node).map(({ text }) => text),
    );
    const header = own.slice(0, -inside.length).filter((word) => /^\w/.test(word));
    const isLooping = all.includes("for") || all.includes("while") || ancestorsOf(attempt).some(isLoopBody);
    const isHandled = inside.some((word) => [header.at(-1), "throw", "raise"].includes(word));
    const hides = inside.includes(name) || !header.some((word) => A_TYPE.test(word));
    return all.includes(name) && hides && !isLooping && !isHandled ? [{ attempt, handler }] : [];
  });
}
