import type { Nodes, Parents, Root } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { unmasked, withoutPathologies } from "./pathologies.ts";
import { parseInPieces } from "./pieces.ts";

// Joiners (U+200C, U+200D) and variation selectors stay: scripts and emoji need them.
const INVISIBLE = /[\u00AD\u200B\u200E\u200F\u202A-\u202E\u2060-\u2069\uFEFF\u{E0000}-\u{E007F}]|[^\P{Cc}\n\t]/gu;

const GITHUB_FLAVOUR = { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] };

/** The same text however it was saved or typed: one kind of newline and of space, and nothing invisible. */
export function normalize(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/\p{Zs}/gu, " ")
    .replace(INVISIBLE, "")
    .normalize("NFC");
}

/** Parses as GitHub does. Positions in the tree refer to `source`. */
export function parseMarkdown(text: string): { source: string; root: Root } {
  const source = normalize(text);
  const root = parseInPieces(withoutPathologies(source), (piece) => fromMarkdown(piece, GITHUB_FLAVOUR));
  restoreOperators(root, source);
  return { source, root };
}

export function rangeOf(node: Nodes): [start: number, end: number] {
  return [node.position?.start.offset ?? 0, node.position?.end.offset ?? 0];
}

export function lineOf(node: Nodes): number | undefined {
  return node.position?.start.line;
}

export function descendantsOf(node: Nodes): Nodes[] {
  return "children" in node ? node.children.flatMap((child) => [child, ...descendantsOf(child)]) : [];
}

/** People who type `__init__` or `x**2 + y**2` outside backticks do not mean emphasis. */
function restoreOperators(parent: Parents, source: string): void {
  parent.children.forEach((node, index) => {
    if ("value" in node) node.value = unmasked(node.value);
    const [start, end] = rangeOf(node);
    const value = source.slice(start, end);
    const isEmphasis = node.type === "strong" || node.type === "emphasis";
    if (isEmphasis && (/^__\w+__$/.test(value) || /[\w)]/.test(source.charAt(start - 1)))) {
      parent.children[index] = { type: "text", value, position: node.position };
    } else if ("children" in node) {
      restoreOperators(node, source);
    }
  });
}

export function inBackticks(code: string): string {
  const longestRun = Math.max(0, ...Array.from(code.matchAll(/`+/g), ([run]) => run.length));
  const ticks = "`".repeat(longestRun + 1);
  const padding = longestRun > 0 ? " " : "";
  return ticks + padding + code + padding + ticks;
}

export const HTML_COMMENT = /<!--[\s\S]*?(?:-->|$)/g;

/** What a node says, without its formatting. Code stays in backticks and line breaks stay. */
export function textOf(node: Nodes): string {
  switch (node.type) {
    case "text":
      return node.value;
    case "inlineCode":
    case "code":
      return inBackticks(oneLine(node.value));
    case "html":
      return node.value.replace(HTML_COMMENT, "");
    case "break":
      return "\n";
    case "delete":
      return "";
    case "list":
    case "listItem":
    case "blockquote":
    case "table":
    case "tableRow":
      return node.children.map(textOf).join("\n");
    default:
      return "children" in node ? node.children.map(textOf).join("") : "";
  }
}

/** What a file says, so that line endings, bullets, ticks and wrapping make no difference. */
export function wordingIn(markdown: string): string {
  return oneLine(parseMarkdown(markdown).root.children.map(textOf).join(" "));
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function clip(text: string, limit: number): string {
  const characters = Array.from(text);
  return characters.length <= limit ? text : `${characters.slice(0, limit - 1).join("")}…`;
}
