import { expect, test } from "vitest";
import { DEFAULT_CONFIG, readConfig } from "../../src/config/read.ts";

const CLEAN = "interview:\n  maxRounds: 3\nchecks:\n  test: { run: npm test, reports: [junit.xml] }\n";

test.each([undefined, "", "# nothing yet\n", "checks:\n"])("%j gives the defaults", (text) => {
  expect(readConfig(text)).toEqual({ value: DEFAULT_CONFIG, problems: [] });
});

test.each([
  ["a BOM and CRLF", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
  ["no-break spaces", CLEAN.replaceAll(" ", "\u00A0")],
  ["a quoted number", CLEAN.replace("3", '"3"')],
  ["one report without brackets", CLEAN.replace("[junit.xml]", "junit.xml")],
  ["a document marker", `---\n${CLEAN}`],
])("a file with %s reads as a clean one", (_, text) => {
  expect(readConfig(text)).toEqual(readConfig(CLEAN));
  expect(readConfig(text).value.interview.maxRounds).toBe(3);
});

test("a bad value or an unknown key is named with its line, and the rest applies", () => {
  const { value, problems } = readConfig(
    "interview:\n  ambiguityThreshold: 20\n  maxRound: 2\nverdict: yes\nbaseBranch: dev\nlint: x\n",
  );
  expect(problems).toEqual([
    { line: 2, message: "`interview.ambiguityThreshold` cannot be 20 (expected number to be <=1); using the default" },
    { line: 3, message: "unknown key `interview.maxRound`; did you mean `interview.maxRounds`?" },
    { line: 4, message: "`verdict` must hold keys of its own; using the defaults" },
    { line: 6, message: "unknown key `lint`; did you mean `checks.lint`?" },
  ]);
  expect(value).toEqual({ ...DEFAULT_CONFIG, baseBranch: "dev" });
});

test.each([
  ["checks:\n\tlint: x\n", 2, /Tabs/],
  ["a: 1\na: 2\n", 2, /unique/],
  ["- a\n", 1, /key: value/],
])("%j cannot be used at all", (text, line, cause) => {
  expect(readConfig(text)).toEqual({ value: undefined, problems: [{ line, message: expect.stringMatching(cause) }] });
});

test("the environment outranks the file", () => {
  const { value } = readConfig(CLEAN, { THROUGHLINE_INTERVIEW_MAX_ROUNDS: "7", THROUGHLINE_BASE_BRANCH: "2027" });
  expect([value.interview.maxRounds, value.baseBranch]).toEqual([7, "2027"]);
  expect(() => readConfig(CLEAN, { THROUGHLINE_INTERVIEW_MAX_ROUNDS: "many" })).toThrow(
    /THROUGHLINE_INTERVIEW_MAX_ROUNDS cannot be "many"/,
  );
});
