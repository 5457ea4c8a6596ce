import type { Node } from "@vscode/tree-sitter-wasm";
import { checksIn } from "../checks.ts";
import { type DeclaredTest, gave, type Language } from "../ecosystem.ts";
import { ancestorsOf, childrenOf, descendantsOf } from "../syntax.ts";
import { definitionsIn } from "./definitions.ts";

const TEST = /^(?:[xf]?(?:it|test|specify)|(?:t|tap)\.test|tape)\b/;
const SUITE = /^(?:[xf]?describe|suite|context)\b/;
/** What `each` fills into a title. */
const PLACEHOLDER = /%[sdifjopO#$]|\$[\w.#]+/;

export const language: Language = {
  sources: /\.(?:[cm]?[jt]sx?|vue|svelte)$/,
  testFiles: [
    "**/{__tests__,__snapshots__,__mocks__,__fixtures__,tap-snapshots}/**",
    "**/test.?(c|m)[jt]s",
    "**/test.?(c|m)[jt]s.md",
    "**/*.test-d.ts",
    "**/{setupTests,jest.setup,vitest.setup}.*",
  ],
  spell: (tag) => tag,
  grammars: { typescript: /\.[cm]?ts$/, javascript: /\.(?:[cm]?js|jsx)$/, tsx: /\.tsx$/ },
  testsIn: (root) => descendantsOf(root, "call_expression").flatMap(testIn),
  definitionsIn,
  never: (condition) => `false && (${condition})`,
  nothing: ";",
  failing: "if (globalThis) throw new Error();",
  comment: "//",
  unchecked: ({ path, text }) =>
    /\.[cm]?tsx?$/.test(path) ? text.replace(/^(?:#!.*\n)?/, "$&// @ts-nocheck\n") : text,
  exampleTest({ call, value, number, like }) {
    // ava fails a test that makes none of its own assertions.
    const hasPass = /\bt\.(?:is|deepEqual|true)\(/.test(like);
    return `${/^(?:it|specify|tape|t\.test|tap\.test)\b/.exec(like)?.[0] ?? "test"}("challenge ${number}", async (${hasPass ? "t" : ""}) => {
  const actual = JSON.stringify(await ${call});
  if (actual !== JSON.stringify(${value})) throw new Error(\`${gave(`\${actual}`)}\`);${hasPass ? "\n  t.pass?.();" : ""}
});`;
  },
};

function testIn(call: Node): DeclaredTest[] {
  const [title, ...rest] = childrenOf(call.childForFieldName("arguments"));
  const isTitled = title?.type === "string" || title?.type === "template_string";
  const callee = call.childForFieldName("function")?.text ?? "";
  if (!isTitled || rest.length === 0 || !TEST.test(callee) || callee.includes(".describe")) return [];
  const text = childrenOf(title)
    .map(({ type, text }) =>
      type === "template_substitution" ? "%s" : type === "escape_sequence" ? unescaped(text) : text,
    )
    .join("");
  const within = ancestorsOf(call)
    .filter((node) => node.type === "call_expression" && SUITE.test(node.childForFieldName("function")?.text ?? ""))
    .map((suite) => childrenOf(suite.childForFieldName("arguments"))[0]?.text.slice(1, -1) ?? "");
  const isInverted = /\.fail(?:s|ing)\b/.test(callee);
  return [{ name: text.split(PLACEHOLDER), within, text: call.text, isInverted, checks: checksIn(call, title) }];
}

/** Any escape but that of a quote or a backslash is taken for a gap in the name. */
function unescaped(sequence: string): string {
  return /^\\["'`\\]$/.test(sequence) ? sequence.slice(1) : "%s";
}
