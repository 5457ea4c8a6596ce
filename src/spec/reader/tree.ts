import { stripVTControlCharacters } from "node:util";
import type { ListItem, Parents, RootContent } from "mdast";
import { HTML_COMMENT, lineOf, oneLine, parseMarkdown, rangeOf, textOf } from "../../thread/markdown.ts";
import { type Entry, RANK } from "./entry.ts";
import { meaningOf, meaningOfName } from "./labels.ts";
import { entriesOfLines, isCase, itemOf, type Line, lineFrom, linesOf } from "./lines.ts";
import { stepOf } from "./scenarios.ts";
import { rowsOf } from "./tables.ts";

/** A text as the tree of headings, labels and items that a person sees in it. */
export function treeOf(markdown: string): Entry[] {
  const { root, source } = parseMarkdown(stripVTControlCharacters(markdown));
  restoreRanges(root, source);
  return treeOfNodes(root.children, source);
}

/** `source` is the text that the nodes' positions refer to. */
export function treeOfNodes(nodes: readonly RootContent[], source: string): Entry[] {
  const sourceLines = source.split("\n");

  const entriesOf = (node: RootContent): Entry[] => {
    const line = lineOf(node) ?? 0;
    switch (node.type) {
      case "heading": {
        const { text, struck } = lineFrom(node.children, line);
        return [{ form: isCase(text) ? "case" : "heading", text, struck, line, rank: node.depth, children: [] }];
      }
      case "paragraph":
        return entriesOfLines(linesOf(node.children, line));
      case "list":
        return node.children.flatMap((item, index) =>
          entriesOfItem(item, node.ordered ? String((node.start ?? 1) + index) : undefined),
        );
      case "blockquote":
        return node.children.flatMap(entriesOf);
      case "table":
        return rowsOf(node);
      case "html":
        return entriesOfLines(linesOfHtml(node.value, line));
      case "code": {
        const lines = node.value.split("\n").map((text, index) => ({ text: oneLine(text), line: line + index }));
        return holdsWords(lines) ? entriesOfLines(lines) : [{ form: "code", text: textOf(node), line, children: [] }];
      }
      default:
        return [];
    }
  };

  const entriesOfItem = ({ children: blocks, checked, position }: ListItem, number: string | undefined): Entry[] => {
    const line = position?.start.line ?? 0;
    const [block] = blocks;
    const isText = block?.type === "paragraph" || block?.type === "heading";
    const [first = { text: "", line }, ...lines] = isText ? linesOf(block.children, line) : [];
    const typed = itemOf(first);
    const box = checked === true ? "ticked" : checked === false ? "empty" : typed.box;
    const opening = { ...typed, text: typed.box || typed.number ? typed.text : first.text, box };
    const [item = opening, ...rest] = [
      ...entriesOfLines(lines, { ...opening, number: typed.number ?? number }),
      ...blocks.slice(isText ? 1 : 0).flatMap(entriesOf),
    ];
    // With no blank line above it, Markdown takes a label for more of the item.
    const end = rest.findIndex(({ form, rank, line }) => (rank !== undefined || form === "label") && isAtMargin(line));
    const children = nested(end < 0 ? rest : rest.slice(0, end));
    return [asLabelIfNamed({ ...item, children }), ...(end < 0 ? [] : rest.slice(end))];
  };
  const isAtMargin = (line: number) => /^[^\s`~]/.test(sourceLines[line - 1] ?? "");

  return nested(nodes.flatMap(entriesOf));
}

/** Between "1~2 s" and "4~8 s", Markdown sees words that are struck out. */
function restoreRanges(parent: Parents, source: string): void {
  parent.children.forEach((node, index) => {
    const [start, end] = rangeOf(node);
    if (node.type === "delete" && /^\S~\d/.test(source.slice(start - 1, start + 2)))
      parent.children[index] = { type: "text", value: source.slice(start, end), position: node.position };
    else if ("children" in node) restoreRanges(node, source);
  });
}

function asLabelIfNamed(item: Entry): Entry {
  if (item.box) return item;
  if (item.children.length > 0) return meaningOfName(item.text) ? { ...item, form: "label" } : item;
  return meaningOfName(item.text) === "criteria" ? { ...item, form: "label", rank: RANK.bold } : item;
}

function linesOfHtml(html: string, line: number): Line[] {
  return html
    .replace(HTML_COMMENT, "")
    .replace(/<(del|s)>[^<]*<\/\1>/gi, "")
    .replace(/<\/?code>/gi, "`")
    .replace(/<li\b[^<>]*>\s*(?:<p>)?/gi, "\n• ")
    .split(/\n|<\/?(?:p|ul|ol|tr|div|details|br)\b[^<>]*>|<\/(?:h\d|summary|li)>/i)
    .map((piece) => {
      const text = oneLine(piece.replace(/<\/?[a-z][^<>]*>/gi, " "));
      return { text, line, bold: /<(?:h\d|summary)\b/i.test(piece) ? text : undefined };
    });
}

/** People fence their Gherkin, and a list that is indented too far becomes code. */
function holdsWords(lines: readonly Line[]): boolean {
  const written = lines.filter(({ text }) => text !== "");
  const hasThen = written.some(({ text }) => /^\p{Lu}/u.test(text) && stepOf(text) === "then");
  return hasThen || written.every(({ text }) => /^(?:[-*•]|\d+[.)]) ./.test(text) || meaningOf(text) === "criteria");
}

/** Puts each entry under the nearest one above it that has a lower rank. */
function nested(entries: readonly Entry[]): Entry[] {
  const root: Entry[] = [];
  const open: { entry: Entry; children: Entry[] }[] = [];
  for (const entry of entries) {
    for (let last = open.at(-1); last && ends(last.entry, entry); last = open.at(-1)) open.pop();
    const children = [...entry.children];
    const placed = { ...entry, children };
    (open.at(-1)?.children ?? root).push(placed);
    if (entry.rank !== undefined) open.push({ entry: placed, children });
  }
  return root;
}

function ends(open: Entry, next: Entry): boolean {
  if (next.rank !== undefined && next.rank <= (open.rank ?? 0)) return true;
  if (open.form !== "case") return open.rank === RANK.plain && isStepLabel(open, next);
  const isComplete = open.children.length > 0 || /[.!。]$/.test(open.text);
  if (
    !(isComplete || (open.rank === RANK.lineWithId && next.form === "label")) ||
    stepOf(next.text) ||
    /^\W*steps/i.test(next.text)
  )
    return false;
  if (next.form === "label" && next.rank !== undefined) {
    const meaning = meaningOf(next.text);
    return meaning === undefined ? next.rank === RANK.bold : meaning !== "expected";
  }
  return (open.rank ?? 0) >= RANK.bold && /label|prose|point/.test(next.form);
}

/** "Then" ends what stands under "When the user saves:". */
function isStepLabel(open: Entry, next: Entry): boolean {
  return stepOf(open.text) !== undefined && next.form === "prose" && stepOf(next.text) !== undefined;
}
