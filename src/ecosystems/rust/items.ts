import type { Node } from "@vscode/tree-sitter-wasm";
import { childrenOf, descendantsOf, nameIn } from "../syntax.ts";

/** A declaration, with the attributes and doc comments that stand before it. */
export type Item = {
  readonly node: Node;
  readonly attributes: readonly Node[];
  readonly docs: readonly Node[];
  readonly start: number;
};

export function itemsIn(body: Node | null): Item[] {
  const items: Item[] = [];
  let before: Node[] = [];
  for (const node of childrenOf(body)) {
    if (node.type === "attribute_item" || node.childForFieldName("outer")) before.push(node);
    else if (!node.type.endsWith("_comment") && node.type !== "inner_attribute_item") {
      const attributes = before.filter(({ type }) => type === "attribute_item");
      items.push({
        node,
        attributes,
        docs: before.filter((part) => !attributes.includes(part)),
        start: (before[0] ?? node).startIndex,
      });
      before = [];
    }
  }
  return items;
}

/** The module, trait or type to which the items in a block belong. */
export function ownerOf(block: Node): string {
  return block.type === "impl_item" ? (block.childForFieldName("type")?.text.replace(/<.*/s, "") ?? "") : nameIn(block);
}

/** The `//!` comments of a file or a module. */
export function innerDocsIn(body: Node | null): Node[] {
  return childrenOf(body).filter((node) => node.childForFieldName("inner"));
}

export function hasExample(docs: readonly Node[]): boolean {
  return docs.some(({ text }) => text.includes("```"));
}

function pathOf(attribute: Node): string {
  return attribute.firstNamedChild?.firstNamedChild?.text ?? "";
}

/** `#[test]`, `#[tokio::test]`, `#[rstest]`, `#[test_case(…)]` and their like. */
export function isTestFunction({ node, attributes }: Item): boolean {
  return (
    node.type === "function_item" &&
    attributes.some((attribute) => /(?:test|test_case|quickcheck)$/.test(pathOf(attribute)))
  );
}

/** Whether the item is compiled only for tests. */
export function isForTests(item: Item): boolean {
  return isTestFunction(item) || conditionsOf(item.attributes).some(needsTest);
}

function conditionsOf(attributes: readonly Node[]): Node[] {
  return attributes.flatMap(
    (attribute) => (pathOf(attribute) === "cfg" && attribute.firstNamedChild?.childForFieldName("arguments")) || [],
  );
}

function needsTest(condition: Node): boolean {
  return childrenOf(condition).some(
    (part) =>
      part.text === "test" ||
      (part.type === "token_tree" && part.previousNamedSibling?.text === "all" && needsTest(part)),
  );
}

/** The features that `cfg` attributes ask for. */
export function featuresIn(attributes: readonly Node[]): string[] {
  const isNegated = (node: Node | null): boolean =>
    !!node &&
    (node.previousNamedSibling?.text === "not" || isNegated(node.parent?.type === "token_tree" ? node.parent : null));
  return conditionsOf(attributes)
    .flatMap((condition) => descendantsOf(condition, "string_literal"))
    .filter((literal) => literal.previousNamedSibling?.text === "feature" && !isNegated(literal.parent))
    .map(({ text }) => text.slice(1, -1));
}
