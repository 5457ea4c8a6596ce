import type { Nodes } from "mdast";
import { descendantsOf, HTML_COMMENT, parseMarkdown, rangeOf } from "./markdown.ts";
import { redact } from "./secrets.ts";

const EMAIL_TAILS = [
  // Mail clients wrap a long attribution onto a second line.
  /^(?:On|Le|Am|El|Il|Op|Em) (?=.{0,200}\d).{0,200}\n?.{0,200}(?:wrote|a écrit|schrieb.{0,120}|escribió|ha scritto|schreef.{0,120}|escreveu) ?:$/m,
  /^.{0,200}<notifications@github\.com>.{0,80}:$/m,
  /^-{2,} ?Original Message ?-{2,}$/im,
  /^(?:_{10,}\n+)?\**From:.{1,200}\n\**(?:Sent|Date):/m,
  /^-- $/m,
];

/** Text as a reader of the page sees it, and with no token, so that it is fit for a prompt. */
export function visibleText(text: string): string {
  const { source, root } = parseMarkdown(text);
  return redact(rewrite(source, descendantsOf(root), visiblePart)).trim();
}

/** A comment without what it quotes, whether by `>` or below an e-mail's attribution line. */
export function withoutQuotes(body: string): string {
  const { source, root } = parseMarkdown(body);
  const unquoted = rewrite(source, root.children, (node) => (node.type === "blockquote" ? "" : undefined));
  const tailStarts = EMAIL_TAILS.map((tail) => unquoted.search(tail)).filter((start) => start >= 0);
  return unquoted.slice(0, Math.min(unquoted.length, ...tailStarts));
}

function visiblePart(node: Nodes, text: string): string | undefined {
  switch (node.type) {
    case "html":
      return text.replace(HTML_COMMENT, "").replace(/<([a-z][a-z\d]*)\s[^<>]*=[^<>]*>/gi, "<$1>");
    case "image":
    case "imageReference":
      return "(image)";
    case "definition":
      return "";
    case "link":
      return node.title ? text.replace(/\s+["'(][\s\S]*["')]\s*\)$/, ")") : undefined;
    default:
      return undefined;
  }
}

function rewrite(source: string, nodes: Nodes[], replace: (node: Nodes, text: string) => string | undefined): string {
  let result = "";
  let copied = 0;
  for (const node of nodes) {
    const [start, end] = rangeOf(node);
    const replacement = start < copied ? undefined : replace(node, source.slice(start, end));
    if (replacement === undefined) continue;
    result += source.slice(copied, start) + replacement;
    copied = end;
  }
  return result + source.slice(copied);
}
