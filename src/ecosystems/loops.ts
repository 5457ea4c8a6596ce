import type { Node } from "@vscode/tree-sitter-wasm";
import { assertionsAmong } from "./checks.ts";
import type { DeclaredTest, Edit, Language } from "./ecosystem.ts";
import { ancestorsOf, descendantsOf, tokensOf } from "./syntax.ts";

const LOOPS = [
  "for_statement",
  "for_in_statement",
  "enhanced_for_statement",
  "for_expression",
  "while_statement",
  "while_expression",
];
const CALLBACKS = ["arrow_function", "function_expression", "lambda_expression", "closure_expression"];

/** Where all of a test's assertions stand in loops, the edits that make it fail as soon as it comes to one. */
export function trapsFor(test: DeclaredTest, root: Node, { failing }: Language): Edit[] {
  const isTheTest = ({ text }: Node) => test.text.endsWith(text) && text.includes(test.name[0] ?? "");
  const [whole] = descendantsOf(root, ...LOOPS, ...CALLBACKS).flatMap((loop) => ancestorsOf(loop).filter(isTheTest));
  if (!whole) return [];
  const innermost = assertionsAmong(tokensOf(whole))
    .filter((assertion) => !isUnwrapping(assertion))
    .map((assertion) => ancestorsOf(assertion).findLast((one) => one.startIndex > whole.startIndex && isLoopBody(one)));
  if (innermost.includes(undefined)) return [];

  const bodies = new Map(innermost.flatMap((body) => (body ? [[body.id, body] as const] : [])));
  const inserting = (at: number, text: string) => ({ start: at, end: at, text });
  return [...bodies.values()].flatMap(({ text, type, startIndex, endIndex, parent }) => {
    if (text.startsWith("{")) return [inserting(startIndex + 1, ` ${failing} `)];
    const lineBreak = /\n[ \t]*$/.exec(parent?.text.slice(0, startIndex - parent.startIndex) ?? "")?.[0];
    if (type === "block") return [inserting(startIndex, failing + (lineBreak ?? "; "))];
    return [inserting(startIndex, `{ ${failing} `), inserting(endIndex, text.endsWith(";") ? " }" : "; }")];
  });
}

function isLoopBody({ id, parent: loop }: Node): boolean {
  if (loop?.childForFieldName("body")?.id !== id) return false;
  const callee = loop.parent?.parent?.text.slice(0, -loop.parent.text.length) ?? "";
  return LOOPS.includes(loop.type) || (CALLBACKS.includes(loop.type) && /\.(?:forEach|for_each)$/.test(callee));
}

/** A test unwraps as it sets up, which says nothing of the result. */
function isUnwrapping({ type, text }: Node): boolean {
  return type === "field_identifier" && /^(?:unwrap|expect)$/.test(text);
}
