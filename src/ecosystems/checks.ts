import type { Node } from "@vscode/tree-sitter-wasm";
import type { Checks } from "./ecosystem.ts";
import { tokensOf } from "./syntax.ts";

/** The names that assert where they are called. `expected` is none of them. */
const ASSERTS =
  /^(?:(?:[aA]ssert|[eE]xpect|should|verify|unwrap(?!_or))(?![a-z])|(?:require|raises|warns|panic|fail)$)/;
/** The methods of the `t` that Go, ava, tap and tape hand to a test, other than those that check nothing. */
const NO_CHECK =
  /^(?:Run|Parallel|Helper|Logf?|Cleanup|Skip\w*|Setenv|TempDir|test|end|plan|pass|log|comment|teardown)$/;
const SKIPS = /^(?:[sS]kip\w*|todo|x(?:it|test|fail)|expectedFailure|fail(?:s|ing)|[iI]gnore|Disabled\w*)$/;
const VALUE = /string|char_literal|integer|float|number|int_literal|^(?:true|false)$/;

/** Attributes come before the test's own node. `title` is its name, which is no value that it checks. */
export function checksIn(test: Node | readonly Node[], title?: Node): Checks {
  const nodes = [test].flat();
  const tokens = nodes.flatMap(tokensOf);
  return {
    span: [nodes.at(-1)?.startIndex ?? 0, nodes.at(-1)?.endIndex ?? 0],
    assertions: assertionsAmong(tokens).length,
    skips: tokens.filter((token) => !isValue(token) && SKIPS.test(token.text)).length,
    values: tokens
      .filter((token) => isValue(token) && token.startIndex !== title?.startIndex)
      .map(({ text }) => text.replace(/^["'`]|["'`]$/g, "")),
  };
}

/** The token that names each assertion: a call, a macro, the `assert` statement, or an attribute that awaits a failure. */
export function assertionsAmong(tokens: readonly Node[]): Node[] {
  const words = tokens.map((token) => (isValue(token) ? "" : token.text));
  return tokens.filter(({ parent }, index) => {
    const [word = "", next = ""] = words.slice(index, index + 2);
    if (words[index - 2] === "t" && words[index - 1] === ".") return !NO_CHECK.test(word);
    if (word.startsWith("expected")) return parent?.type === "element_value_pair";
    if (word === "require") return next === ".";
    return word === "assert" || word === "should_panic" || (ASSERTS.test(word) && /^[(.!<]$/.test(next));
  });
}

export function isValue({ type, parent }: Node): boolean {
  return VALUE.test(type) && parent?.type !== "predefined_type";
}
