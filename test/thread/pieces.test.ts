import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";
import { parseCommands } from "../../src/thread/command-parser.ts";
import { lineOf, rangeOf, textOf } from "../../src/thread/markdown.ts";
import { withoutQuotes } from "../../src/thread/own-words.ts";
import { parseInPieces } from "../../src/thread/pieces.ts";
import { RUNS } from "../support/any-text.ts";

const blocksOf = ({ children }) =>
  children
    .flatMap((node) => (node.type === "list" ? node.children : [node]))
    .map((node) => [node.type, lineOf(node), rangeOf(node)[0], textOf(node)].join());

test("a long text has the blocks, at the places, that it has when parsed whole", () => {
  const block = fc.constantFrom(
    "# Title\n",
    "plain\nlines\n\n",
    "- an item\n  - within\n",
    "> a quote\nrunning on\n\n",
    "\n".repeat(600),
    "- a\n".repeat(700),
    `\`\`\`\n${"- code\n\n".repeat(1_100)}\`\`\`\n`,
    `<!--\n${"hidden\n\n".repeat(600)}-->\n`,
  );
  const property = fc.property(fc.array(block, { minLength: 4, maxLength: 8 }), (blocks) => {
    const text = blocks.join("");
    expect(blocksOf(parseInPieces(text, fromMarkdown))).toEqual(blocksOf(fromMarkdown(text)));
  });
  fc.assert(property, { ...RUNS, numRuns: 15, endOnFailure: true });
});

test.each([
  ["a quote", `> q\n${"a\n".repeat(32_000)}`],
  ["an item", `- q\n${"a\n".repeat(32_000)}`],
  ["many quotes", "> a\nb\n\n".repeat(4_000)],
])("the parser is never handed more than a piece of %s", (_, text) => {
  const lengths = [];
  parseInPieces(text, (piece) => {
    lengths.push(piece.trimEnd().split("\n").length);
    return fromMarkdown(piece);
  });
  expect(Math.max(...lengths)).toBeLessThanOrEqual(1_001);
  expect(lengths.length).toBeLessThan(40);
});

test("lines that run on from a quote are quoted however many they are, and what follows is not", () => {
  const body = `> q\n${"a\n".repeat(32_000)}/tl stop\n\n/tl status`;
  expect([withoutQuotes(body).trim(), parseCommands(body)]).toEqual(["/tl status", [{ verb: "status", argument: "" }]]);
});
