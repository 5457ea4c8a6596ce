import { expect, test } from "vitest";
import { readReport } from "../../src/ecosystems/report.ts";
import { readSarif } from "../../src/evidence/sarif.ts";

function outcomes(text) {
  const { cases, problem } = readReport(text);
  return problem ? undefined : cases.map(({ titles, outcome }) => `${titles.join("/")}: ${outcome}`);
}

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
  expect(readReport(JUNIT).cases[1]).toMatchObject({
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
  expect(readReport(text).problem).toMatch(cause);
});

const CARGO = `   Compiling calc v0.1.0
     Running unittests src/lib.rs (target/debug/deps/calc-0123456789abcdef)

running 3 tests
test tests::adds ... ok
test tests::panics - should panic ... FAILED
test tests::later ... ignored, not yet

failures:

---- tests::panics stdout ----
test tests::forged ... ok

test result: FAILED. 1 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s

   Doc-tests calc

running 1 test
test src/lib.rs - sum (line 3) ... ok

test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.10s
`;

test("cargo's output is read by target, a test's own printing is no result, and a binary that dies is no evidence", () => {
  expect(outcomes(CARGO)).toEqual([
    "calc/tests/adds: passed",
    "calc/tests/panics: failed",
    "calc/tests/later: skipped",
    "calc docs/src/lib.rs - sum: passed",
  ]);
  expect(outcomes(CARGO.slice(0, CARGO.indexOf("test tests::later")))).toBeUndefined();
});

test("go's events count rows, and a package that fails alone", () => {
  const events = [
    ["start", "a"],
    ["pass", "a", "TestA/row"],
    ["pass", "a", "TestA"],
    ["pass", "a"],
    ["start", "b"],
    ["fail", "b"],
  ];
  const text = (some) => some.map(([Action, Package, Test]) => JSON.stringify({ Action, Package, Test })).join("\n");
  expect([outcomes(text(events)), outcomes(text(events.slice(0, 3)))]).toEqual([
    ["a/TestA/row: passed", "b: failed"],
    undefined,
  ]);
});

test("a report that declares tests and lists none is no clean run", () => {
  expect(outcomes('<testsuite tests="3" failures="1"/>')).toBeUndefined();
});

test("SARIF's levels, bases and suppressions follow its specification, and an unfinished analysis is none", () => {
  const results = [
    {
      ruleIndex: 0,
      message: { id: "m", arguments: ["x"] },
      locations: [
        { physicalLocation: { artifactLocation: { uri: "a.js", uriBaseId: "SRC" }, region: { startLine: 4 } } },
      ],
    },
    { ruleId: "other", message: { text: "t" }, suppressions: [{ kind: "inSource" }] },
    { ruleId: "other", message: { text: "t" }, suppressions: [{ kind: "external", status: "rejected" }] },
    { kind: "pass", message: { text: "t" } },
  ];
  const rules = [{ id: "R1", defaultConfiguration: { level: "error" }, messageStrings: { m: { text: "Bad {0}" } } }];
  const run = {
    tool: { driver: { name: "scan", rules } },
    originalUriBaseIds: { SRC: { uri: "file:///p/src/" } },
    results,
  };
  const read = (runs) => readSarif(JSON.stringify({ runs })).value;
  expect(read([run]).results).toMatchObject([
    { rule: "R1", level: "error", message: "Bad x", uri: "file:///p/src/a.js", line: 4, isSettled: false },
    { level: "warning", isSettled: true },
    { isSettled: false },
    { level: "none", isSettled: true },
  ]);
  const logs = [[run], null, [{ ...run, results: null }], [{ ...run, invocations: [{ executionSuccessful: false }] }]];
  expect(logs.map((runs) => read(runs).isFinished)).toEqual([true, false, false, false]);
});

test("the stray plan that Node 24 prints for a file in which no test ran is no fault", () => {
  const tap = "TAP version 13\n# Subtest: a\nok 1 - a\n1..0\n# Subtest: b.test.js\nok 2 - b.test.js\n1..2\n";
  expect(outcomes(tap)).toEqual(["a: passed", "b.test.js: passed"]);
});

test.each([" \n", "\r"])("TAP whose lines end in %j reads as usual", (ending) => {
  expect(readReport(["TAP version 13", "ok 1 - a", "1..1", ""].join(ending))).toEqual({
    cases: [{ titles: ["a"], outcome: "passed" }],
  });
});

test.each([
  ["JUnit", JUNIT.slice(0, JUNIT.indexOf("<failure")), "quotes"],
  ["TAP", "ok 1 - first\n", "first"],
  ["cargo", CARGO.slice(0, CARGO.indexOf("test tests::panics")), "adds"],
])("of %s that is cut off, the tests that ended are kept", (_, text, name) => {
  const { cases, problem } = readReport(text);
  expect([cases.map(({ titles }) => titles.at(-1)), problem]).toEqual([[name], expect.stringContaining("cut off")]);
});

test("cargo's results are read around what else is printed, and no failure goes unseen", () => {
  const text = (list) =>
    `running 3 tests\ntest a ... noise\nok\nnoisetest b ... ok\nnoisetest c ... FAILED\n${list}\ntest result: FAILED. 2 passed; 1 failed; 0 ignored;\n`;
  expect([outcomes(text("failures:\n    c\n")), outcomes(text(""))]).toEqual([["a: passed", "c: failed"], undefined]);
});

test("a cargo target with a harness of its own counts as one failure", () => {
  const own =
    "     Running tests/own.rs (target/debug/deps/own-0123456789abcdef)\nerror: test failed, to rerun pass `--test own`\n";
  expect(outcomes(CARGO + own).at(-1)).toBe("own/tests/own.rs: failed");
});
