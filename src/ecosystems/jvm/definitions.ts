import type { Node } from "@vscode/tree-sitter-wasm";
import { type Definition, THROWN } from "../ecosystem.ts";
import { makingUpText } from "../made-up.ts";
import { escapeRegExp } from "../runner.ts";
import { ancestorsOf, childrenOf, descendantsOf, namedValue, nameIn, parametersOf } from "../syntax.ts";

const NOTHING: { readonly [type: string]: string } = {
  void_type: "",
  boolean_type: "false",
  integral_type: "0",
  floating_point_type: "0",
};

export function definitionsIn(root: Node): Definition[] {
  const values = descendantsOf(root, "field_declaration")
    .flatMap(childrenOf)
    .flatMap((declarator) => {
      const value = declarator.childForFieldName("value");
      return value ? [namedValue(nameIn(declarator), withinOf(declarator), value)] : [];
    });
  return [...descendantsOf(root, "method_declaration", "constructor_declaration").flatMap(functionOf), ...values];
}

function functionOf(node: Node): Definition[] {
  const [block, type] = ["body", "type"].map((field) => node.childForFieldName(field));
  if (!block) return [];
  const body = block.text.slice(1, -1);
  // `this(…)` and `super(…)` must stay first.
  const opening = childrenOf(block).find((child) => child.type === "explicit_constructor_invocation");
  const at = opening ? opening.endIndex - block.startIndex - 1 : 0;
  const before = (statement: string) => `{${body.slice(0, at)} if (true) { ${statement} }${body.slice(at)}}`;
  const finals = type || opening?.text.startsWith("this") ? [] : finalsBeside(node);
  return [
    {
      name: nameIn(node),
      within: withinOf(node),
      parameters: parametersOf(node.childForFieldName("parameters"), type),
      start: block.startIndex,
      end: block.endIndex,
      body,
      withBody: (statements) => `{${statements}\n${unset(finals, statements)}}`,
      idle: type ? before(`return ${/\breturn this;\s*$/.test(body) ? "this" : nothingOf(type)};`) : undefined,
      makingUp: makingUpText(type?.text, (value) => before(`return ${value};`)),
      throwing: before(`throw new Error("${THROWN}");`),
    },
  ];
}

function nothingOf(type: Node | null): string {
  return NOTHING[type?.type ?? ""] ?? "null";
}

/** The fields that each constructor must set, with the emptiest value for each. */
function finalsBeside({ parent }: Node): [name: string, nothing: string][] {
  return childrenOf(parent)
    .filter(
      ({ type, firstNamedChild }) =>
        type === "field_declaration" && /^(?!.*static).*\bfinal\b/s.test(firstNamedChild?.text ?? ""),
    )
    .flatMap((field) =>
      childrenOf(field)
        .filter((one) => one.type === "variable_declarator" && !one.childForFieldName("value"))
        .map((one): [string, string] => [nameIn(one), nothingOf(field.childForFieldName("type"))]),
    );
}

/** A new final field is a declaration, and an old constructor does not compile without setting it. */
function unset(finals: readonly [string, string][], statements: string): string {
  return finals
    .filter(([name]) => !new RegExp(`\\b${escapeRegExp(name)}\\s*=(?!=)|^\\s*this\\(`).test(statements))
    .map(([name, nothing]) => `this.${name} = ${nothing}; `)
    .join("");
}

function withinOf(node: Node): string[] {
  return ancestorsOf(node)
    .filter(({ type }) => /^(?:class|interface|enum|record|method)_declaration$/.test(type))
    .map(nameIn);
}
