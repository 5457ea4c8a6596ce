import type { Node } from "@vscode/tree-sitter-wasm";
import type { Edit } from "../ecosystem.ts";
import { nameIn } from "../syntax.ts";
import { hasExample, type Item, innerDocsIn, isForTests, itemsIn } from "./items.ts";

/** Puts the items that `tests` has for its tests, and its docs that hold examples, in place of those in `code`. */
export function graft(code: Node, tests: Node): Edit[] {
  const [old, fresh] = [itemsIn(code), itemsIn(tests)];
  const textOf = ({ start, node }: Item) =>
    tests.text.slice(start - tests.startIndex, node.endIndex - tests.startIndex);
  const end = code.type === "source_file" ? code.endIndex : code.endIndex - 1;
  const added = fresh.filter(isForTests).map((item) => `\n${textOf(item)}\n`);
  const unmatched = fresh.filter((item) => !isForTests(item));
  const inner = old.flatMap((item): Edit[] => {
    if (isForTests(item)) return [{ start: item.start, end: item.node.endIndex, text: "" }];
    const index = unmatched.findIndex(({ node }) => keyOf(node) === keyOf(item.node));
    const [twin] = index < 0 ? [] : unmatched.splice(index, 1);
    const [body, twinBody] = [item, twin].map((either) => either?.node.childForFieldName("body"));
    return [
      ...replaceDocs(item.docs, twin?.docs ?? [], item.start),
      ...(body?.type === "declaration_list" && twinBody ? graft(body, twinBody) : []),
    ];
  });
  const top = code.type === "source_file" ? code.startIndex : code.startIndex + 1;
  return [
    ...replaceDocs(innerDocsIn(code), innerDocsIn(tests), top),
    ...inner,
    { start: end, end, text: added.join("") },
  ];
}

/** What names an item in both versions of its file. */
function keyOf(node: Node): string {
  return [
    node.type,
    nameIn(node),
    ...["trait", "type"].map((field) => (node.type === "impl_item" ? node.childForFieldName(field)?.text : "")),
  ].join(" ");
}

function replaceDocs(old: readonly Node[], fresh: readonly Node[], start: number): Edit[] {
  if (!hasExample(fresh)) return [];
  return [
    { start, end: start, text: fresh.map(({ text }) => `${text.trimEnd()}\n`).join("") },
    ...old.map(({ startIndex, endIndex }) => ({ start: startIndex, end: endIndex, text: "" })),
  ];
}
