import type { Nodes, RootContent } from "mdast";
import { inBackticks, oneLine, parseMarkdown, textOf } from "../thread/markdown.ts";

export type Sentence = {
  readonly text: string;
  /** The heading or label that it stands under, in lower case. */
  readonly heading: string;
  readonly isListItem: boolean;
};

export type Prose = {
  readonly sentences: readonly Sentence[];
  /** Code, whether fenced or pasted bare, with the heading that it stands under. */
  readonly code: readonly { readonly text: string; readonly heading: string }[];
};

const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|etc|vs|cf|eg|ie)\.)(?<=[.!?]["”)]?) +(?=[^\p{Ll}])|(?<=[。！？])/u;
const CODE_LINE =
  /^(?:>>>|\.\.\.|\$ |[#@]\w|# |In ?\[|Out ?\[|File "|Traceback |(?:def|class) \w+[(:]|(?:from \S+ )?import \S+|return |print\(|at \S+ \(|SELECT |[\w.[\]'"]+(?:, \w+)* [-+]?= |[\w.]+\(.*[),]$|[\w.]+(?:Error|Exception|Warning): )|[{(]$|^[\])}]/;

/** Splits an issue or a comment into sentences and code, as far as that can be done without understanding it. */
export function proseOf(markdown: string): Prose {
  const sentences: Sentence[] = [];
  const code: { text: string; heading: string }[] = [];
  let heading = "";

  const visit = (node: Nodes, isListItem: boolean, next?: RootContent) => {
    if (node.type === "heading") heading = oneLine(textOf(node)).toLowerCase();
    else if (node.type === "code") code.push({ text: node.value, heading });
    else if (node.type === "paragraph") {
      const isBold = node.children[0]?.type === "strong" ? textOf(node.children[0]) : undefined;
      const lines = unwrap(textOf(node));
      for (const [index, line] of lines.entries()) {
        if (!isListItem && isLabel(line, isBold)) heading = line.toLowerCase();
        else if (isCode(line)) code.push({ text: line, heading });
        else {
          const whole = index === lines.length - 1 ? withSnippet(line, next) : line;
          const texts = isListItem ? [whole] : splitSentences(whole);
          sentences.push(...texts.map((text) => ({ text, heading, isListItem })));
        }
      }
    } else if ("children" in node && node.type !== "table") {
      const children: readonly RootContent[] = node.children;
      for (const [index, child] of children.entries()) {
        visit(child, isListItem || node.type === "listItem", children[index + 1]);
      }
    }
  };
  visit(parseMarkdown(markdown).root, false);
  return { sentences, code };
}

export function wordCount(text: string): number {
  // Chinese and Japanese have no spaces, and about two characters to a word.
  const spaced = text.replace(/`[^`]*`/g, "x").replace(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]{1,2}/gu, " x ");
  return spaced.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word)).length;
}

/** Joins the lines of a sentence that was wrapped by hand, and leaves other lines apart. */
function unwrap(paragraph: string): string[] {
  const lines: string[] = [];
  for (const line of paragraph.split("\n").map(oneLine).filter(Boolean)) {
    const previous = lines.at(-1);
    const isUnfinished = previous !== undefined && !/[.!?:]$/.test(previous) && !isCode(previous) && !isCode(line);
    if (isUnfinished && (/^[\p{Ll}(`]/u.test(line) ? previous.includes(" ") : previous.length > 60)) {
      lines[lines.length - 1] = `${previous} ${line}`;
    } else lines.push(line);
  }
  return lines;
}

export function splitSentences(line: string): string[] {
  const masked = line.replace(/`[^`]*`/g, (span) => "x".repeat(span.length).replace(/^x/, "`"));
  let start = 0;
  return masked.split(SENTENCE_END).map((piece) => {
    start = masked.indexOf(piece, start);
    const sentence = line.slice(start, start + piece.length);
    start += piece.length;
    return sentence;
  });
}

function isLabel(line: string, boldOpening: string | undefined): boolean {
  if (line === boldOpening?.trim() || line === "Description") return true;
  return (
    /^\p{L}[\p{L} /-]{2,30}:$/u.test(line) && line.split(" ").length <= 4 && !/\b(?:should|must|be|is)\b/.test(line)
  );
}

function isCode(line: string): boolean {
  const prose = line.replace(/`[^`]*`/g, "x");
  const symbols = prose.match(/[=(){}[\]<>|;/\\_*"']/g)?.length ?? 0;
  return CODE_LINE.test(prose) || (symbols > prose.length / 7 && prose.split(" ").length < 8);
}

/** "It should give:" means nothing without the snippet below it. */
function withSnippet(line: string, next: RootContent | undefined): string {
  const snippet = next?.type === "code" ? next.value.trim() : "";
  const isShort = snippet !== "" && snippet.length <= 100 && !snippet.includes("\n");
  return isShort && !/[.!?]$/.test(line) ? `${line.replace(/:$/, "")} ${inBackticks(snippet)}` : line;
}
