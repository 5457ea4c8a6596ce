import type { Node } from "@vscode/tree-sitter-wasm";
import { type Definition, THROWN } from "../ecosystem.ts";
import { makingUpText } from "../made-up.ts";
import { applyEdits, childrenOf, descendantsOf, namedValue, nameIn, parametersOf } from "../syntax.ts";
import { isForTests, itemsIn, ownerOf } from "./items.ts";

const HAS_DEFAULT =
  /^(?:\(\)|bool|char|[iu](?:\d+|size)|f\d+|String|&(?:'\w+ )?str|(?:Option|Vec|HashMap|BTreeMap)<.*>)$/s;

export function definitionsIn(body: Node | null, within: readonly string[]): Definition[] {
  return itemsIn(body)
    .filter((item) => !isForTests(item))
    .flatMap(({ node }) => {
      const [inside, value] = ["body", "value"].map((field) => node.childForFieldName(field));
      if (node.type === "function_item" && inside) return [functionOf(node, inside, within)];
      if (value && /^(?:const|static)_item$/.test(node.type)) return [namedValue(nameIn(node), within, value)];
      return inside?.type === "declaration_list" ? definitionsIn(inside, [...within, ownerOf(node)]) : [];
    });
}

/** The body that gives way stays behind a return, since a crate may deny what is unused. */
function functionOf(node: Node, block: Node, within: readonly string[]): Definition {
  const body = block.text.slice(1, -1);
  const before = (statement: string) => `{ #[allow(warnings)] if true { ${statement} }${body}}`;
  const result = node.childForFieldName("return_type");
  const nothing = /(?:^|;)\s*self\s*$/.test(body) ? "self" : nothingOf(result?.text ?? "()");
  const fields = fieldsGivenIn(block);
  const isConst = node.namedChildren.some((child) => child?.type === "function_modifiers" && /const/.test(child.text));
  return {
    name: nameIn(node),
    within,
    parameters: parametersOf(node.childForFieldName("parameters"), result),
    start: block.startIndex,
    end: block.endIndex,
    body,
    withBody: (statements) => before(`return {${withFields(statements, fields)}\n};`),
    idle: nothing && !isConst ? before(`return ${nothing};`) : undefined,
    makingUp: isConst ? undefined : makingUpText(result?.text, (value) => before(`return ${value}.into();`)),
    throwing: before(`panic!("${THROWN}");`),
    shipped: shippedOf(block),
  };
}

/** The fields that the code must give, for each struct that it makes without taking the rest from another. */
function fieldsGivenIn(block: Node): Map<string, string[]> {
  const literals = descendantsOf(block, "struct_expression").map((literal) => {
    const fields = childrenOf(literal.childForFieldName("body")).filter(({ type }) => type.endsWith("initializer"));
    return [nameIn(literal), fields.map(({ text }) => /^\w*/.exec(text)?.[0] ?? "")] as const;
  });
  return new Map(literals.filter(([, names]) => !names.includes("")));
}

/** A new field is a declaration, and no struct can be made without it. Its value is behaviour. */
function withFields(statements: string, fields: ReadonlyMap<string, readonly string[]>): string {
  const words = statements.split(/\W+/);
  return [...fields].reduce((code, [struct, names]) => {
    const added = names.filter((name) => !words.includes(name)).map((name) => ` ${name}: Default::default(),`);
    return code.split(`${struct} {`).join(`${struct} {${added.join("")}`);
  }, statements);
}

function shippedOf(block: Node): string | undefined {
  if (!block.text.includes("cfg")) return undefined;
  const edits = descendantsOf(block, "block")
    .flatMap(itemsIn)
    .filter((item) => isForTests(item) || /^if cfg!\(test\)(?![\s\S]*\belse\b)/.test(item.node.text))
    .map(({ start, node }) => ({ start: start - block.startIndex, end: node.endIndex - block.startIndex, text: "" }));
  return edits.length > 0 ? applyEdits(block.text, edits).slice(1, -1) : undefined;
}

function nothingOf(type: string): string | undefined {
  if (HAS_DEFAULT.test(type)) return "Default::default()";
  const success = type === "fmt::Result" ? "()" : /^(?:\w+::)*Result<(\(\)|\w+)\s*[,>]/.exec(type)?.[1];
  return HAS_DEFAULT.test(success ?? "") ? "Ok(Default::default())" : undefined;
}
