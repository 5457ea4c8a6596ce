import { stripVTControlCharacters } from "node:util";
import type { Markdown } from "../core/wanted.ts";
import { CLOSING_KEYWORD } from "./closing.ts";
import { clip, inBackticks, normalize, oneLine } from "./markdown.ts";
import { redact } from "./secrets.ts";

/** A string is somebody's text and is made inert. `false` and `undefined` are left out. */
export type Part = Markdown | string | number | false | undefined;

const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;
const REFERENCE = /@[\w.-]|#\d|GH-\d|:\/\/|www\./i;
const ZERO_WIDTH_SPACE = "\u200B";

/** The template is ours and stays Markdown; whatever is put into it stays text. */
export function md(template: TemplateStringsArray, ...parts: Part[]): Markdown {
  return { markdown: template.map((ours, index) => ours + render(parts[index])).join("") };
}

export function code(text: string): Markdown {
  return { markdown: inBackticks(breakClosing(oneLine(clean(text))) || " ") };
}

export function fence(text: string, language: "text" | "diff" | "mermaid" = "text"): Markdown {
  const content = breakClosing(clean(text)).trimEnd();
  const longestRun = Math.max(2, ...Array.from(content.matchAll(/`+/g), ([run]) => run.length));
  const ticks = "`".repeat(longestRun + 1);
  return { markdown: `${ticks}${language}\n${content}\n${ticks}` };
}

export function link(label: Part, url: string): Markdown {
  const target = url.replace(/[\s<>()\\|]/g, (character) => `%${Buffer.from(character).toString("hex")}`);
  return { markdown: /^https?:\/\//.test(url) ? `[${render(label)}](${target})` : render(label) };
}

export function mention(login: string): Markdown {
  return /^[\w-]+$/.test(login) ? { markdown: `@${login}` } : code(login);
}

export function join(parts: readonly Part[], separator: string): Markdown {
  const rendered = parts.map(render).filter((text) => text !== "");
  return { markdown: rendered.join(separator) };
}

export function blocks(...parts: Part[]): Markdown {
  return join(parts, "\n\n");
}

export function list(items: readonly Part[]): Markdown {
  return join(
    items.filter((item) => render(item) !== "").map((item) => md`- ${item}`),
    "\n",
  );
}

export function table(header: readonly Part[], rows: readonly (readonly Part[])[]): Markdown {
  // A table is split into cells before code spans are read, so a pipe inside one needs its backslash too.
  const cell = (part: Part) => render(part).replace(/\\?\|/g, "\\|");
  const row = (cells: readonly Part[]) => `| ${cells.map(cell).join(" | ")} |`;
  return { markdown: [row(header), `|${"---|".repeat(header.length)}`, ...rows.map(row)].join("\n") };
}

export function details(summary: string, body: Markdown): Markdown {
  const label = plain(summary).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return { markdown: `<details><summary>${label}</summary>\n\n${body.markdown}\n\n</details>` };
}

/** For titles and commit messages, which have no code spans and where a reference still pings or closes. */
export function plain(text: string, limit = 200): string {
  return clip(oneLine(clean(text)), limit).replace(/@(?=\w)|#(?=\d)|\bGH-(?=\d)|:\/\//gi, `$&${ZERO_WIDTH_SPACE}`);
}

/** Cuts between lines, because a code span cut in half would set its content loose. */
export function within(bytes: number, { markdown }: Markdown): string {
  if (Buffer.byteLength(markdown) <= bytes) return markdown;
  const notice = "\n\n… (cut to fit GitHub's size limit)";
  const start = Buffer.from(markdown).toString("utf8", 0, bytes - Buffer.byteLength(notice));
  return start.slice(0, Math.max(0, start.lastIndexOf("\n"))) + notice;
}

function render(part: Part): string {
  if (part === false || part === undefined) return "";
  if (typeof part === "string") return inert(part);
  return typeof part === "number" ? String(part) : part.markdown;
}

function clean(text: string): string {
  return redact(normalize(stripVTControlCharacters(text)));
}

/** A squash merge copies a pull request's body into a commit message, where backticks protect nothing. */
function breakClosing(text: string): string {
  return text.replace(CLOSING_KEYWORD, `$&${ZERO_WIDTH_SPACE}`);
}

/** One line in which code spans stay code, references become code, and all else is literal. */
function inert(text: string): string {
  const pieces = piecesOf(oneLine(clean(text)));
  return pieces
    .map((piece, index) => {
      if (!piece.isCode) return escapeProse(piece.text);
      // Two spans that touch would read as one with a longer delimiter.
      return (pieces[index - 1]?.isCode ? " " : "") + code(piece.text).markdown;
    })
    .join("")
    .replace(/^[-+=/#]/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

function piecesOf(line: string): { text: string; isCode: boolean }[] {
  return line
    .split(CODE_SPAN)
    .flatMap((text, index) => {
      if (index % 3 === 1) return [];
      return index % 3 === 2 ? [{ text: text.trim(), isCode: true }] : text.split(/( )/).flatMap(quoteReference);
    })
    .filter(({ text }) => text !== "");
}

/** GitHub finds mentions and issue numbers after it has read backslashes, so only a code span stops them. */
function quoteReference(word: string): { text: string; isCode: boolean }[] {
  if (!REFERENCE.test(word)) return [{ text: word, isCode: false }];
  const start = word.search(/[^("“]/);
  const end = word.split("").findLastIndex((unit) => !/[.,;:!?)"”]/.test(unit)) + 1;
  return [
    { text: word.slice(0, start), isCode: false },
    { text: word.slice(start, end), isCode: true },
    { text: word.slice(end), isCode: false },
  ];
}

function escapeProse(text: string): string {
  return text.replace(/[\\`*[\]<>|~$]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&");
}
