import { expect, test } from "vitest";
import { readReport } from "../../src/evidence/report.ts";

const outcomes = (text) => readReport(text).value?.map(({ titles, outcome }) => `${titles.join("/")}: ${outcome}`);

const JUNIT = `<?xml version="1.0"?>
<testsuites tests="99">
  <testsuite name="test/a.test.ts">
    <testcase classname="test/a.test.ts" name="export &gt; quotes"/>
    <testcase name="fails"><failure type="AssertionError" message="\u001b[31mno&#27;"/></testcase>
    <testsuite name="inner">
      <testcase name="errs"><error>boom</error><skipped/></testcase>
      <testcase name="skips"><skipped/></testcase>
      <testcase name="off" status="disabled"/>
    </testsuite>
  </testsuite>
</testsuites>`;

const TAP = `TAP version 13
# Subtest: suite
    ok 1 - a \\# b
    ok 2 - later # SKIP
    not ok 3 - planned # TODO
    1..3
ok 1 - suite
# Subtest: parent
    ok 1 - child
    1..1
not ok 2 - parent
1..2
`;

test("JUnit is counted by its cases, at any depth", () => {
  expect(outcomes(JUNIT)).toEqual([
    "export/quotes: passed",
    "fails: failed",
    "inner/errs: failed",
    "inner/skips: skipped",
    "inner/off: skipped",
  ]);
  expect(readReport(JUNIT).value[1]).toMatchObject({
    file: "test/a.test.ts",
    error: expect.stringMatching(/^AssertionError/),
  });
});

test("TAP is counted by its leaves, and by a parent that fails alone", () => {
  expect(outcomes(TAP)).toEqual([
    "suite/a # b: passed",
    "suite/later: skipped",
    "suite/planned: skipped",
    "parent/child: passed",
    "parent: failed",
  ]);
});

test.each([JUNIT, TAP])("a report with CRLF or a leading blank line reads the same", (text) => {
  expect(outcomes(`\r\n${text.replaceAll("\n", "\r\n")}`)).toEqual(outcomes(text));
});

test.each([
  ["", /empty/],
  [JUNIT.slice(0, 200), /cut off/],
  ["<html></html>", /not a JUnit report/],
  ['<!DOCTYPE a [<!ENTITY b "c">]><testsuite><testcase name="&b;"/></testsuite>', /not valid XML/],
  [TAP.replace("1..2\n", ""), /cut off/],
  ["1..3\nok 1\n", /plans 3 tests and reports 1/],
  ["1..2\nok 1\nBail out! no database\n", /bailed out \(no database\)/],
  ["All 3 tests passed\n", /TAP/],
])("%j is no evidence", (text, cause) => {
  expect(readReport(text)).toEqual({
    value: undefined,
    problems: [expect.objectContaining({ message: expect.stringMatching(cause) })],
  });
});
