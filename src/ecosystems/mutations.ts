import type { Node } from "@vscode/tree-sitter-wasm";
import type { Edit, Language } from "./ecosystem.ts";
import { descendantsOf } from "./syntax.ts";

const OPPOSITES: { readonly [operator: string]: string } = {
  "==": "!=",
  "!=": "==",
  "===": "!==",
  "!==": "===",
  "<": ">=",
  ">": "<=",
  "<=": ">",
  ">=": "<",
  "&&": "||",
  "||": "&&",
  and: "or",
  or: "and",
  "+": "-",
  "-": "+",
  "*": "/",
  "/": "*",
};
const BRANCHES = ["if_statement", "if_expression", "elif_clause", "ternary_expression"];
const OPERATIONS = ["binary_expression", "binary_operator", "boolean_operator", "comparison_operator"];
const EFFECT = /call|invocation$|assignment|update_expression|await/;
/** Tests seldom watch these, and nobody wants to be told so. */
const INCIDENTAL = /^(?:super\b|(?:\w+\.)?(?:console|log|logger|logging|debug)\b)/i;

/** Small faults that could be put into a file: branches never taken, statements dropped, operators turned round. */
export function mutationsIn(root: Node, { never, nothing }: Language): Edit[] {
  const replacing = (node: Node, text: string) => ({ start: node.startIndex, end: node.endIndex, text });
  const branches = descendantsOf(root, ...BRANCHES).flatMap((branch) => {
    const condition = branch.childForFieldName("condition");
    const inner = condition?.type === "parenthesized_expression" ? condition.firstNamedChild : condition;
    return inner && !inner.type.startsWith("let_") ? [replacing(inner, never(inner.text))] : [];
  });
  const statements = descendantsOf(root, "expression_statement", "assignment_statement")
    .filter((node) => EFFECT.test(`${node.type} ${node.firstNamedChild?.type}`) && !INCIDENTAL.test(node.text))
    .filter((node) => node.startPosition.row === node.endPosition.row && !node.parent?.type.startsWith("for"))
    .map((node) => replacing(node, nothing));
  const operators = descendantsOf(root, ...OPERATIONS)
    .filter(
      (node) =>
        !node.namedChildren.some((side) => side?.type.includes("string")) || /[=<>]/.test(node.child(1)?.type ?? ""),
    )
    .flatMap((node) => {
      const operator = node.child(1);
      const opposite = OPPOSITES[operator?.type ?? ""];
      return operator && opposite ? [replacing(operator, opposite)] : [];
    });
  return [...branches, ...statements, ...operators];
}
