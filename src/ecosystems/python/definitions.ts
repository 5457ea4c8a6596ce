import type { Node } from "@vscode/tree-sitter-wasm";
import { type Definition, THROWN } from "../ecosystem.ts";
import { makingUp } from "../made-up.ts";
import { ancestorsOf, childrenOf, descendantsOf, namedValue, nameIn, parametersOf } from "../syntax.ts";

/** Stands for a body's indentation, which may differ between two versions of its function. */
const INDENT = "\0";

export function definitionsIn(root: Node): Definition[] {
  const values = descendantsOf(root, "assignment").flatMap((assignment) => {
    const [target, value] = ["left", "right"].map((field) => assignment.childForFieldName(field));
    const isLocal = ancestorsOf(assignment).some(({ type }) => type === "function_definition");
    const isPlain = target?.type === "identifier" && !target.text.startsWith("__");
    return value && isPlain && !isLocal ? [namedValue(target.text, withinOf(assignment), value, "None")] : [];
  });
  return [...descendantsOf(root, "function_definition").flatMap(functionOf), ...values];
}

/** The docstring is no part of the body, since it may hold tests. */
function functionOf(node: Node): Definition[] {
  const block = node.childForFieldName("body");
  const [opening, second] = childrenOf(block).filter(({ type }) => type !== "comment");
  const isDocstring = opening?.type === "expression_statement" && opening.firstNamedChild?.type === "string";
  const first = isDocstring ? second : opening;
  if (!block || !opening) return [];
  const header = {
    name: nameIn(node),
    within: withinOf(node),
    parameters: parametersOf(node.childForFieldName("parameters")),
  };
  if (!first) {
    const withBody = (statements: string) =>
      `\n${INDENT}${statements}`.replaceAll(INDENT, " ".repeat(opening.startPosition.column));
    const throwing = withBody(`raise RuntimeError("${THROWN}")`);
    return [{ ...header, start: opening.endIndex, end: opening.endIndex, body: "", withBody, idle: "", throwing }];
  }

  const before = node.text.slice(0, first.startIndex - node.startIndex);
  const ownIndent = /\n([ \t]*)$/.exec(before)?.[1];
  const indent = ownIndent ?? " ".repeat(node.startPosition.column + 4);
  const body = node.text
    .slice(before.length, block.endIndex - node.startIndex)
    .replaceAll(`\n${indent}`, `\n${INDENT}`);
  const withBody = (statements: string) =>
    `${ownIndent === undefined ? `\n${INDENT}` : ""}${statements}`.replaceAll(INDENT, indent);
  const giving = (value: string) => withBody(`return ${value}\n${INDENT}${body}`);
  const result = node.childForFieldName("return_type")?.text;
  return [
    {
      ...header,
      start: first.startIndex,
      end: block.endIndex,
      body,
      withBody,
      idle: giving(/\breturn self\s*$/.test(body) ? "self" : ""),
      makingUp: header.name === "__init__" ? undefined : makingUp(header.name, result, giving),
      throwing: withBody(`raise RuntimeError("${THROWN}")\n${INDENT}${body}`),
    },
  ];
}

function withinOf(node: Node): string[] {
  return ancestorsOf(node)
    .filter(({ type }) => type === "function_definition" || type === "class_definition")
    .map(nameIn);
}
