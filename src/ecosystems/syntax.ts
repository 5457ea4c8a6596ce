import type { Node, Parser } from "@vscode/tree-sitter-wasm";
import { wasmOf } from "./assets.ts";
import type { Definition, Edit, Parameters } from "./ecosystem.ts";

let library: ReturnType<typeof loadLibrary> | undefined;
const parsers = new Map<string, Promise<Parser>>();

async function loadLibrary() {
  const { default: treeSitter } = await import("@vscode/tree-sitter-wasm");
  const options = { wasmBinary: await wasmOf("tree-sitter"), locateFile: (name: string) => name };
  await treeSitter.Parser.init(options);
  return treeSitter;
}

async function loadParser(grammar: string): Promise<Parser> {
  library ??= loadLibrary();
  const { Parser, Language } = await library;
  return new Parser().setLanguage(await Language.load(await wasmOf(`tree-sitter-${grammar}`)));
}

/** A grammar is loaded when it is first needed. The tree lives outside JavaScript's heap, and only while `read` runs. */
export async function withTree<T>(grammar: string, text: string, read: (root: Node) => T | Promise<T>): Promise<T> {
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  const tree = (await parser).parse(text);
  if (!tree) throw new Error(`The ${grammar} parser gave no tree.`);
  try {
    return await read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

export function childrenOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter((child) => child !== null) ?? [];
}

export function descendantsOf(node: Node, ...types: string[]): Node[] {
  return node.descendantsOfType(types).filter((found) => found !== null);
}

/** Outermost first. */
export function ancestorsOf({ parent }: Node): Node[] {
  return parent ? [...ancestorsOf(parent), parent] : [];
}

export function nameIn(node: Node): string {
  return node.childForFieldName("name")?.text ?? "";
}

/** The tokens of some code, with each string as one, and without its comments. */
export function tokensOf(node: Node): Node[] {
  if (node.type.endsWith("comment")) return [];
  const isOne = node.childCount === 0 || (node.isNamed && /string|char_literal|^regex$/.test(node.type));
  return isOne ? [node] : node.children.flatMap((child) => (child ? tokensOf(child) : []));
}

export function parametersOf(list: Node | null, result?: Node | null): Parameters {
  const textOf = (node: Node) =>
    tokensOf(node)
      .map((token) => token.text)
      .join(" ");
  const all = childrenOf(list).filter(({ type }) => !type.endsWith("comment"));
  const names = all
    .map(
      (one) =>
        ["name", "pattern", "left"].map((field) => one.childForFieldName(field)).find(Boolean) ??
        one.firstNamedChild ??
        one,
    )
    .filter(({ type }) => type === "identifier")
    .map((name) => name.text);
  const each = all.map(textOf).map((text) => ({
    text: text.replace(/ = .*/s, ""),
    isOptional: / = |^\w+ \?|\.\.\.|^\*/.test(text),
  }));
  const place = list ? { start: list.startIndex, end: list.endIndex, text: list.text } : undefined;
  return { each, result: result ? textOf(result) : "", names, list: place };
}

/** A named value, which another version's value can simply replace. */
export function namedValue(name: string, within: readonly string[], value: Node, idle?: string): Definition {
  return {
    name,
    within,
    start: value.startIndex,
    end: value.endIndex,
    body: value.text,
    withBody: (body) => body,
    idle,
  };
}

/** The edits that put a statement first in a body, which may be a single one without braces. */
export function startingWith(statement: string, { text, type, startIndex, endIndex, parent }: Node): Edit[] {
  const inserting = (at: number, text: string) => ({ start: at, end: at, text });
  if (text.startsWith("{")) return [inserting(startIndex + 1, ` ${statement} `)];
  const lineBreak = /\n[ \t]*$/.exec(parent?.text.slice(0, startIndex - parent.startIndex) ?? "")?.[0];
  if (type === "block") return [inserting(startIndex, statement + (lineBreak ?? "; "))];
  return [inserting(startIndex, `{ ${statement} `), inserting(endIndex, text.endsWith(";") ? " }" : "; }")];
}

export function applyEdits(source: string, edits: readonly Edit[]): string {
  return edits
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .reduceRight((edited, { start, end, text }) => edited.slice(0, start) + text + edited.slice(end), source);
}
