import fc from "fast-check";
import { expect, test } from "vitest";
import { issuesClosedBy } from "../../src/thread/closing.ts";
import { parseCommands } from "../../src/thread/command-parser.ts";
import { descendantsOf, parseMarkdown, textOf } from "../../src/thread/markdown.ts";
import { code, details, fence, link, list, md, plain, table, within } from "../../src/thread/safe-text.ts";

const TOKEN = `ghs_${"a1".repeat(20)}`;
const PIECES = [
  ...[
    "@org/team",
    "Closes #1",
    "GH-2",
    "/tl stop",
    "https://example.com/a_b",
    "www.example.com",
    "a@example.com",
    TOKEN,
  ],
  ...[
    "<!-- throughline:1:x: -->",
    "-->",
    "<img src=x>",
    "![a](b)",
    "[a]",
    "[ ] ",
    "&#64;x",
    "&commat;x",
    "# ",
    "1. ",
    "- ",
    "> ",
    "---",
  ],
  ...[
    "`",
    "``",
    "```",
    "\\",
    "|",
    "*",
    "_",
    "~~",
    "$",
    "!",
    "(",
    ")",
    " ",
    "\n",
    "\n\n",
    "\r",
    "a",
    "1",
    "@",
    "#",
    "\u200B",
    "한",
    "😀",
  ],
];
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(""));
const nodesOf = ({ markdown }) => descendantsOf(parseMarkdown(markdown).root);

test.each([
  ["a paragraph", (text) => md`${text}`, ["paragraph"]],
  ["a list", (text) => list([text]), ["list", "listItem", "paragraph"]],
  ["a table", (text) => table(["a", "b"], [[text, code(text)]]), ["table", "tableRow", "tableCell"]],
  ["a fence", (text) => fence(text), ["code"]],
])("any text in %s stays text", (_, write, structure) => {
  fc.assert(
    fc.property(hostile, (text) => {
      const written = write(text);
      const nodes = nodesOf(written);
      expect(nodes.filter(({ type }) => ![...structure, "text", "inlineCode"].includes(type))).toEqual([]);
      expect(nodes.filter((node) => node.type === "text" && /@\w|#\d|\bGH-\d/.test(node.value))).toEqual([]);
      expect(nodes.filter((node) => node.type === "tableRow" && node.children.length !== 2)).toEqual([]);
      expect(nodes.filter((node) => node.type === "listItem" && node.checked !== null)).toEqual([]);
      expect(issuesClosedBy(written.markdown, "a/b")).toEqual([]);
      expect(written.markdown).not.toMatch(/\bCloses #1/);
      expect(written.markdown).not.toContain(TOKEN);
    }),
    { numRuns: 2_000, seed: 1 },
  );
});

test("text reads as it was typed, with its code spans", () => {
  const text = "Call `a|b` with <T> & *x*, snake_case, __init__ and [1]";
  expect(textOf(parseMarkdown(md`${text}`.markdown).root)).toBe(text);
});

test("mentions and references are shown as code", () => {
  expect(md`${"Ask @org/team (see #12)."}`.markdown).toBe("Ask `@org/team` (see `#12`).");
});

test("text does not open with a command, for us or for another bot", () => {
  expect(parseCommands(md`${"/tl stop"}`.markdown)).toEqual([]);
});

test("a title neither pings nor closes", () => {
  expect(plain("Fixes #1 for @someone\nnow")).toBe("Fixes #\u200B1 for @\u200Bsomeone now");
});

test("a summary cannot close its element, and a link leads only to the web", () => {
  expect(details("</summary><b>", md`x`).markdown).not.toContain("<b>");
  expect(link("a", "javascript:alert(1)").markdown).toBe("a");
  expect(link("a", "https://example.com/x) ![b](c").markdown).toBe("[a](https://example.com/x%29%20![b]%28c)");
});

test("long text is cut by bytes, between lines", () => {
  const cut = within(1_000, list(Array.from({ length: 100 }, () => "검증 `@팀 @team`")));
  expect(Buffer.byteLength(cut)).toBeLessThanOrEqual(1_000);
  expect(cut).toMatch(/@team`\n\n… \(cut/);
});
