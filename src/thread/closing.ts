import type { Nodes } from "mdast";
import { HTML_COMMENT, parseMarkdown } from "./markdown.ts";

export const CLOSING_KEYWORD =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?=:?\s*(?:[\w.-]+\/[\w.-]+)?#\d|:?\s+(?:GH-\d|https?:))/gi;

const CLOSES = new RegExp(
  `${CLOSING_KEYWORD.source}:?\\s*(?:([\\w.-]+/[\\w.-]+)?#|GH-|https?://[^/\\s]+/([\\w.-]+/[\\w.-]+)/issues/)(\\d+)\\b`,
  "gi",
);

/** The issues of `repository` (`owner/name`) that a pull request's body closes by keyword. */
export function issuesClosedBy(body: string, repository: string): number[] {
  const numbers = Array.from(proseOf(parseMarkdown(body).root).matchAll(CLOSES))
    .filter(([, named, linked]) => (named ?? linked ?? repository).toLowerCase() === repository.toLowerCase())
    .map(([, , , number]) => Number(number));
  return [...new Set(numbers)];
}

function proseOf(node: Nodes): string {
  if (node.type === "text") return node.value;
  if (node.type === "html") return node.value.replace(HTML_COMMENT, "");
  if (node.type === "link" && /\/issues\/\d+$/.test(node.url)) return node.url;
  if (!("children" in node)) return " … ";
  const text = node.children.map(proseOf).join("");
  return node.type === "strong" || node.type === "emphasis" ? text : `${text}\n`;
}
