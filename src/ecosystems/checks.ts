import type { Node } from "@vscode/tree-sitter-wasm";
import type { Checks } from "./ecosystem.ts";
import { tokensOf } from "./syntax.ts";

const ASSERTS = /^(?:assert|Assert|expect|Expect|should|verify|require$|raises$|warns$|unwrap|panic$|fail$)/;
/** The methods of the `t` that Go, ava, tap and tape hand to a test, other than those that check nothing. */
const NO_CHECK =
  /^(?:Run|Parallel|Helper|Logf?|Cleanup|Skip\w*|Setenv|TempDir|test|end|plan|pass|log|comment|teardown)$/;
const SKIPS = /^(?:[sS]kip\w*|todo|x(?:it|test|fail)|expectedFailure|fail(?:s|ing)|[iI]gnore|Disabled\w*)$/;
const VALUE = /string|char_literal|integer|float|number|int_literal|^(?:true|false)$/;

/** `title` is the test's own name, which is no value that it checks. */
export function checksIn(test: Node | readonly Node[], title?: Node): Checks {
  const tokens = [test].flat().flatMap(tokensOf);
  const isValue = ({ type, parent }: Node) => VALUE.test(type) && parent?.type !== "predefined_type";
  const words = tokens.map((token) => (isValue(token) ? "" : token.text));
  const isMethodOfT = (index: number) => words[index - 2] === "t" && words[index - 1] === ".";
  return {
    assertions: words.filter((word, index) => (isMethodOfT(index) ? !NO_CHECK.test(word) : ASSERTS.test(word))).length,
    skips: words.filter((word) => SKIPS.test(word)).length,
    values: tokens
      .filter((token) => isValue(token) && token.startIndex !== title?.startIndex)
      .map(({ text }) => text.replace(/^["'`]|["'`]$/g, "")),
  };
}
