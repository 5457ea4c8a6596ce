import type { Node } from "@vscode/tree-sitter-wasm";
import { type Definition, THROWN } from "../ecosystem.ts";
import { makingUp } from "../made-up.ts";
import { ancestorsOf, descendantsOf, namedValue, nameIn, parametersOf } from "../syntax.ts";

const FUNCTIONS = [
  "function_declaration",
  "generator_function_declaration",
  "method_definition",
  "function_expression",
  "generator_function",
  "arrow_function",
];
const CLASSES = ["class_declaration", "abstract_class_declaration", "class"];
const HOLDERS = ["variable_declarator", "field_definition", "public_field_definition"];
/** True unless our reporter says otherwise. It reads the same in JavaScript and TypeScript. */
const IS_ALTERED = '!(Reflect.get(globalThis, "throughlineIsLoadingOthers") || Boolean)()';

export function definitionsIn(root: Node, path: string): Definition[] {
  const cast = /\.[cm]?tsx?$/.test(path) ? " as any" : "";
  const nothing = `undefined${cast}`;
  return [
    ...descendantsOf(root, ...FUNCTIONS).flatMap((node) => functionOf(node, cast)),
    ...descendantsOf(root, ...HOLDERS).flatMap((holder) => {
      const value = holder.childForFieldName("value");
      const isLocal = ancestorsOf(holder).some(({ type }) => FUNCTIONS.includes(type));
      const isPlain =
        value && descendantsOf(value, ...FUNCTIONS, "class").length === 0 && !/^require\(/.test(value.text);
      return isPlain && !isLocal ? [namedValue(nameOfHolder(holder), withinOf(holder), value, nothing)] : [];
    }),
  ];
}

function functionOf(node: Node, cast: string): Definition[] {
  const [name, block] = [nameOf(node), node.childForFieldName("body")];
  if (name === "" || !block) return [];
  const body = block.type === "statement_block" ? block.text.slice(1, -1) : `return (${block.text});`;
  const isSetter = node.children.some((child) => child?.type === "set");
  const withBody = (statements: string) => `{${statements}\n}`;
  const giving = (value: string) => withBody(`if (${IS_ALTERED}) return ${value && value + cast}; ${body}`);
  const result = node.childForFieldName("return_type")?.text.replace(/^:\s*(?:Promise<(.*)>$)?/s, "$1");
  return [
    {
      name,
      within: withinOf(node),
      parameters: parametersOf(node.childForFieldName("parameters") ?? node.childForFieldName("parameter")),
      start: block.startIndex,
      end: block.endIndex,
      body,
      withBody,
      idle: giving(isSetter ? "" : /\breturn this;?\s*$/.test(body) ? "this" : "undefined"),
      makingUp: isSetter || name === "constructor" ? undefined : makingUp(name, result, giving),
      throwing: withBody(`if (${IS_ALTERED}) throw new Error("${THROWN}"); ${body}`),
    },
  ];
}

/** Its own name, or that of what it is assigned to. A callback has none. */
function nameOf(node: Node): string {
  const { parent } = node;
  const assigned =
    parent && [...HOLDERS, "pair", "assignment_expression"].includes(parent.type) ? nameOfHolder(parent) : "";
  if (assigned !== "" && assigned !== "exports") return assigned;
  return nameIn(node) || assigned || (parent?.type === "export_statement" ? "default" : "");
}

function nameOfHolder(holder: Node): string {
  const [target] = ["name", "property", "key", "left"].flatMap((field) => holder.childForFieldName(field) ?? []);
  return (target?.childForFieldName("property") ?? target)?.text.replace(/^["']|["']$/g, "") ?? "";
}

function withinOf(node: Node): string[] {
  const owner = /^([\w$]+)\.prototype\./.exec(node.parent?.childForFieldName("left")?.text ?? "")?.[1];
  const around = ancestorsOf(node).filter(({ type }) => FUNCTIONS.includes(type) || CLASSES.includes(type));
  return [...around.map(nameOf), owner ?? ""].filter((name) => name !== "");
}
