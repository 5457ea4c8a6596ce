import type { Node } from "@vscode/tree-sitter-wasm";
import type { DeclaredTest, Language } from "../ecosystem.ts";
import { childrenOf, descendantsOf } from "../syntax.ts";

const TEST = /^(?:[xf]?(?:it|test|specify)|(?:t|tap)\.test|tape)\b/;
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
  return [{ name: text.split(PLACEHOLDER), within: [], text: call.text }];
}

/** Any escape but that of a quote or a backslash is taken for a gap in the name. */
function unescaped(sequence: string): string {
  return /^\\["'`\\]$/.test(sequence) ? sequence.slice(1) : "%s";
}
