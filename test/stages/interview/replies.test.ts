import { expect, test } from "vitest";
import { readReply } from "../../../src/stages/interview/replies.ts";

const QUESTIONS = [1, 2, 3].map((number) => ({
  text: `Q${number}`,
  options: ["a", "b", "c"].map((letter) => `${number}${letter}`),
}));
const answers = (text, questions = QUESTIONS) => readReply(text, questions).answers.map(({ text }) => text);

test.each([
  "1a 2c",
  "1A, 2C.",
  "1a\n2c",
  "1. a\n2. c",
  "1) a; 2) c",
  "Q1: a and Q2: c",
  "- 1a\n- 2c",
  "`1a 2c`",
  "１ａ ２ｃ",
  "1a 2c, thanks!",
  "1 a 2 c",
  "1a2c",
])("%j picks two options", (text) => {
  expect(answers(text)).toEqual(["1a", "2c"]);
});

test.each([
  "defaults",
  "Default",
  "Use the defaults, thanks!",
  "`defaults`",
  "go with your recommendations",
  "2b, defaults for the rest",
])("%j takes the defaults", (text) => {
  expect(readReply(text, QUESTIONS).wantsDefaults).toBe(true);
});

test.each([
  "The defaults are wrong here",
  "no defaults",
  "不要用 default",
  "2x faster would do",
  "3D charts are out of scope",
  "1st of all, thanks",
])("%j is only talk", (text) => {
  expect(readReply(text, QUESTIONS)).toEqual({ answers: [], strayPicks: [], wantsDefaults: false, rest: text });
});

test("numbered lines answer in words, with what follows them", () => {
  expect(answers("1. A user can export\n2. These:\n   - one\n   - two\n3b")).toEqual([
    "3b",
    "A user can export",
    "These:\n   - one\n   - two",
  ]);
});

test("one question can be answered by a bare letter, and several options can be picked", () => {
  expect(answers("b", QUESTIONS.slice(0, 1))).toEqual(["1b"]);
  expect(answers("1ab")).toEqual(["1a", "1b"]);
});

test("a pick that matches nothing is reported", () => {
  expect(readReply("1z 5a", QUESTIONS).strayPicks).toEqual(["1z", "5a"]);
});
