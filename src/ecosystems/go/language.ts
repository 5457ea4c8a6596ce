import { checksIn } from "../checks.ts";
import { gave, type Language } from "../ecosystem.ts";
import { inCamelCase } from "../spelling.ts";
import { childrenOf, nameIn } from "../syntax.ts";
import { definitionsIn } from "./definitions.ts";

export const language: Language = {
  sources: /\.go$/,
  testFiles: [],
  spell: inCamelCase,
  grammars: { go: /\.go$/ },
  // A method is a test of a suite, which testify runs as a subtest.
  testsIn: (root) =>
    childrenOf(root)
      .filter(
        (node) =>
          /^(?:function|method)_declaration$/.test(node.type) && /^(?:Test(?!Main$)|Example|Fuzz)/.test(nameIn(node)),
      )
      .filter((node) => !nameIn(node).startsWith("Example") || /\/\/\s*(?:unordered )?output:/i.test(node.text))
      .map((node) => ({
        name: [nameIn(node)],
        within: node.type === "method_declaration" ? ["suite"] : [],
        text: node.text,
        checks: checksIn(node),
      })),
  definitionsIn,
  never: (condition) => `false && (${condition})`,
  nothing: "{}",
  failing: "if true { panic(0) };",
  comment: "//",
  exampleTest: ({ call, value, number }) => `func TestChallenge${number}(t *testing.T) {
\tif actual := ${call}; actual != ${value} {
\t\tt.Fatalf("${gave("%#v")}", actual)
\t}
}`,
  ships: (path) => !/(?:^|\/)(?:internal\/|_)|test[^/]*\//.test(path),
  holds: ({ tests }, [, test, subtest]) =>
    tests.some(({ name: [name], within }) => name === (within.length > 0 ? subtest : test)),
};
