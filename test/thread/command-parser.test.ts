import { expect, test } from "vitest";
import { parseCommands } from "../../src/thread/command-parser.ts";
import { helpText } from "../../src/thread/verbs.ts";

const read = (body) => parseCommands(body).map(({ verb, argument }) => `${verb} ${argument}`.trim());

test.each([
  ["/tl status", ["status"]],
  ["/throughline accept AC-1 checked `by` *hand*", ["accept AC-1 checked `by` *hand*"]],
  ["/tl stop\r\n/tl status\r\n", ["stop", "status"]],
  ["/TL\u00A0Status", ["status"]],
  ["\uFEFF  /tl start.", ["start"]],
  ["Thanks!\n/tl spec", ["spec"]],
  ["/tl", ["help"]],
  ["/tl frobnicate now", ["frobnicate now"]],
  ["> quoted\n\n/tl stop", ["stop"]],
  ["<details><summary>log</summary>\n\ntext\n\n</details>\n\n/tl stop", ["stop"]],
])("%j is read", (body, commands) => {
  expect(read(body)).toEqual(commands);
});

test.each([
  "`/tl stop`",
  "`a\n/tl stop\nb`",
  "```\n/tl stop\n```",
  "    /tl stop",
  "> /tl stop",
  "> quoted\n/tl stop",
  "- /tl stop",
  "# /tl stop",
  "[see\n/tl stop](https://example.com)",
  "<!--\n/tl stop\n-->",
  "text <!--\n/tl stop\n--> text",
  "<details>\n\n/tl stop\n\n</details>",
  "a <code>\n/tl stop\n</code>",
  "please /tl stop",
  "/tldr",
  "ok\n\nOn Mon, 4 Jan 2027, bot wrote:\n/tl stop",
  "ok\n\nOn Mon, 4 Jan 2027 at 10:00, bot <\nnotifications@github.com> wrote:\n\n/tl stop",
  "ok\n\n-----Original Message-----\n/tl stop",
  "ok\n\n2027년 1월 4일 bot <notifications@github.com>님이 작성:\n/tl stop",
  helpText().markdown,
])("%j holds no command", (body) => {
  expect(read(body)).toEqual([]);
});
