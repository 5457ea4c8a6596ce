import type { Node } from "@vscode/tree-sitter-wasm";
import { assertionsAmong } from "./checks.ts";
import type { Edit, Language } from "./ecosystem.ts";
import { ancestorsOf, startingWith, tokensOf } from "./syntax.ts";

const LOOP =
  /^(?:for_statement|for_in_statement|enhanced_for_statement|for_expression|while_(?:statement|expression))$/;
const CALLBACK = /^(?:arrow_function|function_expression|lambda_expression|closure_expression)$/;

/** Where all of a test's assertions stand in loops, the edits that make it fail as soon as it comes to one. */
export function trapsFor(test: Node, { failing }: Language): Edit[] {
  const innermost = assertionsAmong(tokensOf(test))
    .filter((assertion) => !isUnwrapping(assertion))
    .map((assertion) => ancestorsOf(assertion).findLast((one) => one.startIndex > test.startIndex && isLoopBody(one)));
  if (innermost.includes(undefined)) return [];
  const bodies = new Map(innermost.flatMap((body) => (body ? [[body.id, body] as const] : [])));
  return [...bodies.values()].flatMap((body) => startingWith(failing, body));
}

export function isLoopBody({ id, parent: loop }: Node): boolean {
  if (loop?.childForFieldName("body")?.id !== id) return false;
  const callee = loop.parent?.parent?.text.slice(0, -loop.parent.text.length) ?? "";
  return LOOP.test(loop.type) || (CALLBACK.test(loop.type) && /\.(?:forEach|for_each)$/.test(callee));
}

/** A test unwraps as it sets up, which says nothing of the result. */
function isUnwrapping({ type, text }: Node): boolean {
  return type === "field_identifier" && /^(?:unwrap|expect)$/.test(text);
}
