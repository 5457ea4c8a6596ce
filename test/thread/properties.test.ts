import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCommands } from "../../src/thread/command-parser.ts";
import { mayHoldCommand } from "../../src/thread/command-prefix.ts";
import { appendEvents, emptyRecord, readRecord, tokensIn, writeRecord } from "../../src/thread/record.ts";
import { fence, md } from "../../src/thread/safe-text.ts";
import { VERBS } from "../../src/thread/verbs.ts";
import { anySaving, RUNS, textFrom } from "../support/any-text.ts";

const anyComment = textFrom([
  "/tl stop",
  "/TL",
  "\n",
  "\n\n",
  " ",
  "    ",
  "> ",
  "- ",
  "`",
  "```",
  "<!--",
  "-->",
  "<details>",
  "[",
  "](a)",
  "\u00A0",
]);
const anyCommand = fc.record({
  prefix: fc.mixedCase(fc.constantFrom("/tl", "/throughline")),
  gap: fc.constantFrom(" ", "  ", "\t", "\u00A0"),
  verb: fc.mixedCase(fc.constantFrom(...Object.keys(VERBS))),
  argument: fc.constantFrom("", "2", "AC-1 checked `by` hand"),
});

test("commands are read in order, however they are typed and saved", () => {
  const property = fc.property(
    fc.array(anyCommand, { maxLength: 4 }),
    fc.constantFrom("\n", "\n\n", "\nThanks.\n"),
    anySaving,
    (commands, between, save) => {
      const lines = commands.map(({ prefix, gap, verb, argument }) => `${prefix}${gap}${verb} ${argument}`);
      expect(parseCommands(save(lines.join(between)))).toEqual(
        commands.map(({ verb, argument }) => ({ verb: verb.toLowerCase(), argument })),
      );
    },
  );
  fc.assert(property, RUNS);
});

test.each([
  ["quoted", (text) => text.replace(/^/gm, "> ")],
  ["fenced", (text) => fence(text).markdown],
  ["indented", (text) => text.replace(/^/gm, "    ")],
  ["below an e-mail's attribution", (text) => `Thanks.\n\nOn Mon, 4 Jan 2027, someone wrote:\n${text}`],
  ["repeated by the bot", (text) => md`${text}`.markdown],
])("nothing that is %s holds a command", (_, wrap) => {
  fc.assert(
    fc.property(anyComment, (text) => void expect(parseCommands(wrap(text))).toEqual([])),
    RUNS,
  );
});

test("a comment reads the same however it is saved, and the quick test misses none of its commands", () => {
  const property = fc.property(anyComment, anySaving, (text, save) => {
    expect(parseCommands(save(text))).toEqual(parseCommands(text));
    expect(mayHoldCommand(text) || parseCommands(text).length === 0).toBe(true);
  });
  fc.assert(property, RUNS);
});

const anyEvent = fc.record({
  type: fc.constantFrom("model", "verdict", "command"),
  subject: fc.constantFrom("a", "b", "-->"),
  tokens: fc.nat(10_000),
  note: fc.oneof(fc.string({ unit: "binary" }), fc.base64String({ minLength: 3_000, maxLength: 3_200 })),
});
const recordOf = (batches) =>
  batches.reduce((record, events) => appendEvents(record, events, new Date(0)), emptyRecord("status"));

test("any record reads back as written, fits its limit, and loses no token, count or new event to compaction", () => {
  const property = fc.property(
    fc.array(fc.array(anyEvent, { maxLength: 8 })),
    fc.string().map((text) => text.trimStart()),
    (batches, text) => {
      const record = recordOf(batches);
      expect(readRecord(writeRecord(record, text))).toEqual({ record, text });
      expect(writeRecord(record, "").length).toBeLessThan(40_100);
      const written = batches.at(-1) ?? [];
      expect(record.events.slice(record.events.length - written.length)).toMatchObject(written);
      expect(record.compacted.tokens + tokensIn(record.events)).toBe(tokensIn(batches.flat()));
      expect(record.compacted.events + record.events.length).toBe(batches.flat().length);
    },
  );
  fc.assert(property, { ...RUNS, numRuns: 40, endOnFailure: true });
});

test("a record whose data is damaged anywhere keeps its key and its text", () => {
  const body = writeRecord(recordOf([[{ type: "started", owner: "maintainer" }]]), "Hello");
  const place = fc.integer({ min: "<!-- throughline:1:status:".length, max: body.indexOf(" -->") - 1 });
  const property = fc.property(place, fc.stringMatching(/^[\w+/=]{0,5}$/), (at, damage) => {
    expect(readRecord(body.slice(0, at) + damage + body.slice(at + 1))).toMatchObject({
      record: { key: "status" },
      text: "Hello",
    });
  });
  fc.assert(property, RUNS);
});
