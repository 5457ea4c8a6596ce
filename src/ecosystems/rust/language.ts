import type { Node } from "@vscode/tree-sitter-wasm";
import { checksIn } from "../checks.ts";
import { type DeclaredTest, gave, type Language, type TestFile } from "../ecosystem.ts";
import { inSnakeCase } from "../spelling.ts";
import { nameIn } from "../syntax.ts";
import { definitionsIn } from "./definitions.ts";
import { graft } from "./graft.ts";
import { hasExample, innerDocsIn, isForTests, isTestFunction, itemsIn, ownerOf } from "./items.ts";

export const language: Language = {
  sources: /\.rs$/,
  testFiles: ["**/{test,tests,*_tests}.rs"],
  spell: inSnakeCase,
  grammars: { rust: /\.rs$/ },
  testsIn: (root) => testsIn(root, []),
  definitionsIn: (root) => definitionsIn(root, []),
  never: (condition) => `false && (${condition})`,
  nothing: "{}",
  failing: "if true { panic!(); }",
  comment: "//",
  exampleTest: ({ call, value, number }) => `#[test]
fn challenge_${number}() {
    let actual = ${call};
    assert!(actual == ${value}, "${gave("{:?}")}", actual);
}`,
  holds,
  inline: { sign: /#\[[^\]]*test|```/, graft },
};

/** `owner` is the type or the trait whose items these are. */
function testsIn(body: Node | null, within: readonly string[], owner?: string): DeclaredTest[] {
  // An example is reported under its file and its item. Whether it runs depends on its fence and its target.
  const examples = (docs: readonly Node[], item: string): DeclaredTest[] => {
    const [name, text] = [["", ".rs", item], docs.map(({ text }) => text).join("")];
    const around = owner ? [...within, owner] : within;
    return hasExample(docs) ? [{ name, within: around, text, isGroup: true, isInline: true, isExample: true }] : [];
  };
  const inner = itemsIn(body).flatMap((item): DeclaredTest[] => {
    const { node, attributes, docs } = item;
    const own = {
      name: [nameIn(node)],
      within,
      text: [...attributes, node].map(({ text }) => text).join("\n"),
      isInline: true,
    };
    if (isTestFunction(item)) return [{ ...own, checks: checksIn([...attributes, node]) }];
    const body = node.childForFieldName("body");
    const inside = () =>
      node.type === "mod_item" ? testsIn(body, [...within, nameIn(node)]) : testsIn(body, within, ownerOf(node));
    return [
      ...examples(docs, nameIn(node)),
      // Macros make tests that have no `fn` of their own.
      ...(isForTests(item) ? [{ ...own, isGroup: true }] : []),
      ...(body?.type === "declaration_list" ? inside() : []),
    ];
  });
  return [...examples(innerDocsIn(body), ""), ...inner];
}

/** The path of the module that a file is, from its crate's `src` or, for an integration test, from its target. */
export function modulesOf(path: string): { isIntegration: boolean; modules: string[] } {
  const [, kind, rest = path] = /^(?:.*\/)?(src)\/(.*)$/.exec(path) ?? /^(?:.*?\/)?(tests)\/(.*)$/.exec(path) ?? [];
  const modules = rest
    .replace(/\.rs$/, "")
    .replace(/(?:^|\/)(?:lib|main|mod)$/, "")
    .split("/")
    .filter(Boolean);
  return { isIntegration: kind === "tests", modules: modules.map((name) => name.replaceAll("-", "_")) };
}

/** A unit test is named by its target and its module's path, and a doctest by its file. */
function holds({ path, tests }: TestFile, titles: readonly string[]): boolean {
  const [target = "", first = ""] = titles;
  if (target.endsWith(" docs")) return `/${path}`.endsWith(`/${first.split(" - ")[0]}`);
  const { isIntegration, modules } = modulesOf(path);
  const names = isIntegration ? titles : titles.slice(1);
  const next = names[modules.length];
  if (!modules.every((name, index) => names[index] === name)) return false;
  const isTestFile = isIntegration || /tests?$/.test(modules.at(-1) ?? "");
  const isDeclared = ({ within, name, text }: DeclaredTest) => (within[0] ?? name[0]) === next && !text.endsWith(";");
  return tests.some(isDeclared) || (isTestFile && modules.length > 0 && names.length === modules.length + 1);
}
