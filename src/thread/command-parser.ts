import type { Nodes } from "mdast";
import { mayHoldCommand } from "./command-prefix.ts";
import { HTML_COMMENT, parseMarkdown, rangeOf } from "./markdown.ts";
import { withoutQuotes } from "./own-words.ts";

export type CommandLine = { readonly verb: string; readonly argument: string };

const COMMAND = /^ *\/(?:throughline|tl)(?:[ \t]+(\S+)(.*))? *$/gim;
const CONTAINER_TAG = /<(\/?)(?:details|blockquote|pre|code|div|table|a|kbd|samp|tt|q|del|s)(?=[\s>])/gi;

/** Commands stand at the start of a line in a top-level paragraph. A bare `/tl` asks for help. */
export function parseCommands(body: string): CommandLine[] {
  if (!mayHoldCommand(body)) return [];
  const { source, root } = parseMarkdown(withoutQuotes(body));
  const ranges = plainRanges(
    root.children.flatMap((node): Nodes[] => (node.type === "paragraph" ? node.children : [node])),
  );
  return Array.from(source.matchAll(COMMAND))
    .filter((match) => {
      const slash = source.indexOf("/", match.index);
      return ranges.some(([start, end]) => start <= slash && slash < end);
    })
    .map(([, verb = "help", argument = ""]) => ({
      verb: verb.toLowerCase().replace(/[.!,:]$/, ""),
      argument: argument.replace(HTML_COMMENT, "").trim(),
    }));
}

export function withoutCommands(text: string): string {
  return text.replace(COMMAND, "");
}

/** Markdown ends an HTML block at a blank line, while the element goes on, so open tags are counted. */
function plainRanges(nodes: readonly Nodes[]): [number, number][] {
  const ranges: [number, number][] = [];
  let openTags = 0;
  for (const node of nodes) {
    if (node.type === "text" && openTags === 0) ranges.push(rangeOf(node));
    if (node.type !== "html") continue;
    for (const [, slash] of node.value.replace(HTML_COMMENT, "").matchAll(CONTAINER_TAG)) {
      openTags = Math.max(0, openTags + (slash ? -1 : 1));
    }
  }
  return ranges;
}
