import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { appendEvents, emptyRecord, readRecord, roomBeside, tokensIn, writeRecord } from "../../src/thread/record.ts";

const NOW = new Date("2027-01-04T10:00:00Z");

test("a record reads back whole, whatever its events hold", () => {
  const record = appendEvents(emptyRecord("status"), [{ type: "note", text: "--> <!-- @all 한" }], NOW);
  const body = writeRecord(record, "Hello");
  expect(readRecord(body)).toEqual({ record, text: "Hello" });
  expect(body.match(/-->/g)).toHaveLength(1);
});

test("a record counts only at the very start", () => {
  expect(readRecord(`> ${writeRecord(emptyRecord("status"), "x")}`)).toBeUndefined();
});

test("a damaged record keeps its key and its text", () => {
  expect(readRecord("<!-- throughline:1:status:AAAA -->\r\nHello")).toEqual({
    record: emptyRecord("status"),
    text: "Hello",
  });
});

test("a record from a later release is refused, and not overwritten", () => {
  expect(() => readRecord("<!-- throughline:2:status:AAAA -->")).toThrow(/newer Throughline/);
});

test("compaction keeps the totals and the latest event of each kind", () => {
  let record = appendEvents(emptyRecord("verdict"), [{ type: "accepted", subject: "AC-1.1" }], NOW);
  for (let index = 0; index < 200; index++) {
    record = appendEvents(record, [{ type: "model", tokens: 10, index, noise: randomBytes(200).toString("hex") }], NOW);
  }
  expect(writeRecord(record, "").length).toBeLessThan(16_100);
  expect(record.compacted.events + record.events.length).toBe(201);
  expect(record.compacted.tokens + tokensIn(record.events)).toBe(2_000);
  expect([record.events[0].subject, record.events.at(-1).index]).toEqual(["AC-1.1", 199]);
});

const noise = (bytes) => randomBytes(bytes).toString("hex");
const typesIn = ({ events }) => events.map(({ type }) => type);

test("the event being written stays although it is the largest, and a model's kept answer makes room", () => {
  const earlier = [{ type: "started" }, { type: "model", tokens: 5, answer: noise(4_000) }];
  const verdict = { type: "verdict", criteria: noise(9_000) };
  const record = appendEvents(appendEvents(emptyRecord("verdict"), earlier, NOW), [verdict], NOW);
  expect([typesIn(record), record.compacted]).toEqual([["started", "verdict"], { events: 1, tokens: 5 }]);
});

test("a large event outlasts later writes, and the text beside it gives way", () => {
  const large = appendEvents(emptyRecord("verdict"), [{ type: "verdict", criteria: noise(20_000) }], NOW);
  const record = appendEvents(large, [{ type: "command" }], NOW);
  expect(typesIn(record)).toEqual(["verdict", "command"]);
  expect(writeRecord(record, "a".repeat(roomBeside(record))).length).toBeLessThan(65_536);
});

test("an answer too large for any record is left out of its event, and any other such event is refused", () => {
  const started = appendEvents(emptyRecord("status"), [{ type: "started" }], NOW);
  const record = appendEvents(started, [{ type: "model", tokens: 5, answer: noise(40_000) }], NOW);
  expect(record.events).toMatchObject([{ type: "started" }, { type: "model", tokens: 5, answer: undefined }]);
  expect(() => appendEvents(started, [{ type: "verdict", criteria: noise(40_000) }], NOW)).toThrow(/more to record/);
});
