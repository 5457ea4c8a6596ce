import type { Node } from "@vscode/tree-sitter-wasm";
import { checksIn } from "./checks.ts";
import type { DeclaredTest, Edit, Language } from "./ecosystem.ts";
import { ancestorsOf, descendantsOf } from "./syntax.ts";

const LOOPS = ["for_statement", "for_in_statement", "enhanced_for_statement", "for_expression", "while_statement"];
const CALLBACKS = ["arrow_function", "function_expression", "lambda_expression", "closure_expression"];

/** Where all of a test's assertions stand in loops, the edits that make it fail as soon as it comes to one. */
export function trapsFor(test: DeclaredTest, root: Node, { failing }: Language): Edit[] {
  const isForEach = ({ parent: list }: Node) =>
    /\.(?:forEach|for_each)$/.test(list?.parent?.text.slice(0, -(list?.text.length ?? 0)) ?? "");
  const bodies = [...descendantsOf(root, ...LOOPS), ...descendantsOf(root, ...CALLBACKS).filter(isForEach)]
    .filter((loop) =>
      ancestorsOf(loop).some(({ text }) => test.text.endsWith(text) && text.includes(test.name[0] ?? "")),
    )
    .flatMap((loop) => loop.childForFieldName("body") ?? []);
  const isInside = (inner: Node, outer: Node) =>
    inner !== outer && outer.startIndex <= inner.startIndex && inner.endIndex <= outer.endIndex;
  const assertionsIn = (some: readonly Node[]) =>
    some
      .filter((one) => !some.some((other) => isInside(one, other)))
      .reduce((sum, one) => sum + checksIn(one).assertions - unwrapsIn(one.text), 0);
  const all = (test.checks?.assertions ?? 0) - unwrapsIn(test.text);
  if (all <= 0 || assertionsIn(bodies) !== all) return [];

  const hasItsOwn = (body: Node) => assertionsIn([body]) > assertionsIn(bodies.filter((one) => isInside(one, body)));
  const inserting = (at: number, text: string) => ({ start: at, end: at, text });
  return bodies.filter(hasItsOwn).flatMap(({ text, type, startIndex, endIndex, parent }) => {
    if (text.startsWith("{")) return [inserting(startIndex + 1, ` ${failing} `)];
    const lineBreak = /\n[ \t]*$/.exec(parent?.text.slice(0, startIndex - parent.startIndex) ?? "")?.[0];
    if (type === "block") return [inserting(startIndex, failing + (lineBreak ?? "; "))];
    return [inserting(startIndex, `{ ${failing} `), inserting(endIndex, text.endsWith(";") ? " }" : "; }")];
  });
}

/** Rust's tests unwrap as they set up, which says nothing of the result. */
function unwrapsIn(text: string): number {
  return text.match(/\.unwrap\w*\(/g)?.length ?? 0;
}
