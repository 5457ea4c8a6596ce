import type { Node } from "@vscode/tree-sitter-wasm";
import { type Definition, THROWN } from "../ecosystem.ts";
import { makingUpText } from "../made-up.ts";
import { childrenOf, descendantsOf, namedValue, nameIn, parametersOf } from "../syntax.ts";

export function definitionsIn(root: Node): Definition[] {
  return childrenOf(root).flatMap((node) => {
    if (node.type === "function_declaration" || node.type === "method_declaration") return functionOf(node);
    if (node.type !== "var_declaration" && node.type !== "const_declaration") return [];
    return descendantsOf(node, "var_spec", "const_spec").flatMap((spec) => {
      const value = spec.childForFieldName("value");
      return value ? [namedValue(nameIn(spec), [], value)] : [];
    });
  });
}

function functionOf(node: Node): Definition[] {
  const [block, name, receiver, result] = ["body", "name", "receiver", "result"].map((field) =>
    node.childForFieldName(field),
  );
  if (!block || !name) return [];
  const body = block.text.slice(1, -1);
  const types = typesOf(result);
  const zeros = types.map((type) => `*new(${type})`);
  const giving = (values: readonly string[]) => `{ if true { return ${values.join(", ")} };${body}}`;
  const own = receiver?.firstNamedChild?.childForFieldName("name")?.text;
  const isChained = own !== undefined && body.trimEnd().endsWith(`return ${own}`);
  // An unused import is an error, so the body that gives way stays, in a function that has no name.
  const nameless = `${node.text.slice(0, name.startIndex - node.startIndex)}_${node.text.slice(name.endIndex - node.startIndex)}`;
  const parameters = node.childForFieldName("parameters");
  return [
    {
      name: name.text,
      within: receiver
        ? descendantsOf(receiver, "type_identifier")
            .slice(0, 1)
            .map(({ text }) => text)
        : [],
      parameters: parametersOf(parameters, result),
      start: block.startIndex,
      end: block.endIndex,
      body,
      withBody: (statements) => `{${statements}\n}\n${nameless}`,
      idle: giving(isChained ? [own] : zeros),
      makingUp: makingUpText(types[0], (value) => giving([value, ...zeros.slice(1)])),
      throwing: `{ if true { panic("${THROWN}") };${body}}`,
    },
  ];
}

function typesOf(result: Node | null | undefined): string[] {
  if (result?.type !== "parameter_list") return result ? [result.text] : [];
  return childrenOf(result).flatMap((declaration) => {
    const type = declaration.childForFieldName("type")?.text;
    return type === undefined
      ? []
      : Array(Math.max(1, declaration.childrenForFieldName("name").filter((name) => name?.isNamed).length)).fill(type);
  });
}
