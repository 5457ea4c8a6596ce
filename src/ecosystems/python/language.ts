import { posix } from "node:path";
import type { Node } from "@vscode/tree-sitter-wasm";
import { checksIn } from "../checks.ts";
import { type DeclaredTest, type Edit, gave, type Language } from "../ecosystem.ts";
import { inSnakeCase } from "../spelling.ts";
import { ancestorsOf, childrenOf, descendantsOf, nameIn } from "../syntax.ts";
import { definitionsIn } from "./definitions.ts";

const DEFINITIONS = ["function_definition", "class_definition"];

export const language: Language = {
  sources: /\.py$/,
  testFiles: ["**/{test_*,conftest,tests,*_tests}.py"],
  spell: inSnakeCase,
  grammars: { python: /\.py$/ },
  testsIn: (root) => [...descendantsOf(root, "function_definition").flatMap(testIn), ...doctestsIn(root)],
  definitionsIn,
  never: (condition) => `False and (${condition})`,
  nothing: "pass",
  failing: "raise RuntimeError",
  comment: "#",
  // pytest runs unittest's classes too.
  exampleTest: ({ call, value, number }) => `class TestChallenge${number}(__import__("unittest").TestCase):
    def test_challenge_${number}(self):
        actual = ${call}
        if actual != ${value}:
            self.fail(f"${gave("{actual!r}")}")`,
  ships: (path, paths) => !/test[^/]*\//.test(path) && paths.includes(posix.join(posix.dirname(path), "__init__.py")),
  inline: { sign: />>>/, graft },
};

function testIn(definition: Node): DeclaredTest[] {
  const around = ancestorsOf(definition).filter(({ type }) => DEFINITIONS.includes(type));
  if (!nameIn(definition).startsWith("test") || around.some(({ type }) => type === "function_definition")) return [];
  const whole = definition.parent?.type === "decorated_definition" ? definition.parent : definition;
  return [{ name: [nameIn(definition)], within: around.map(nameIn), text: whole.text, checks: checksIn(whole) }];
}

/** A doctest is reported under the dotted name of what it documents. */
function doctestsIn(root: Node): DeclaredTest[] {
  return [...documented(root)].flatMap(([name, { docstring }]) =>
    docstring?.text.includes(">>>")
      ? [{ name: ["", name.replace(/#\d+$/, "")], within: [], text: docstring.text, isInline: true, isExample: true }]
      : [],
  );
}

/** The module, its classes and its functions, by their dotted names. Overloads and setters are counted off. */
function documented(root: Node): Map<string, { first: Node | undefined; docstring: Node | undefined }> {
  const found: ReturnType<typeof documented> = new Map();
  for (const node of [root, ...descendantsOf(root, ...DEFINITIONS)]) {
    const dotted = [...ancestorsOf(node), node]
      .filter(({ type }) => DEFINITIONS.includes(type))
      .map(nameIn)
      .join(".");
    let name = dotted;
    for (let count = 1; found.has(name); count++) name = `${dotted}#${count}`;
    const first = childrenOf(node === root ? root : node.childForFieldName("body")).find(
      ({ type }) => type !== "comment",
    );
    const isDocstring = first?.type === "expression_statement" && first.firstNamedChild?.type === "string";
    found.set(name, { first, docstring: isDocstring ? first : undefined });
  }
  return found;
}

function graft(code: Node, tests: Node): Edit[] {
  const fresh = documented(tests);
  return [...documented(code)].flatMap(([name, { first, docstring }]): Edit[] => {
    const wanted = fresh.get(name)?.docstring?.text;
    if (!first || !wanted?.includes(">>>")) return [];
    if (docstring) return [{ start: docstring.startIndex, end: docstring.endIndex, text: wanted }];
    const isOnOneLine = first.parent?.parent?.startPosition.row === first.startPosition.row;
    const text = `${wanted}${isOnOneLine ? "; " : `\n${" ".repeat(first.startPosition.column)}`}`;
    return [{ start: first.startIndex, end: first.startIndex, text }];
  });
}
