import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readReport } from "../../src/ecosystems/report.ts";
import { readSarif } from "../../src/evidence/sarif.ts";
import { anySaving, RUNS, textFrom } from "../support/any-text.ts";

const PIECES = ["<", "&", '"', "]]>", "{", "ok 1", "not ok", "1..1", "running 1 test", '"Action":"pass"', " ", "한"];
const anyName = textFrom(PIECES, 4).map((text) => `a${text.replace(/[#\\/:>\p{Zl}\p{Zp}]/gu, "")}z`);
const anySuite = fc.array(fc.record({ name: anyName, outcome: fc.constantFrom("passed", "failed", "skipped") }), {
  minLength: 1,
  maxLength: 6,
});

const lines = (all) => `${all.join("\n")}\n`;
const inXml = (text) => text.replace(/[<&"]/g, (character) => `&#${character.charCodeAt(0)};`);
const goEvent = (Action, Test) => JSON.stringify({ Action, Package: "shop", Test });

const WRITERS = {
  JUnit: (tests) =>
    lines([
      '<?xml version="1.0"?>',
      "<testsuite>",
      ...tests.map(
        ({ name, outcome }) =>
          `<testcase name="${inXml(name)}">${{ passed: "", failed: "<failure/>", skipped: "<skipped/>" }[outcome]}</testcase>`,
      ),
      "</testsuite>",
    ]),
  TAP: (tests) =>
    lines([
      "TAP version 14",
      ...tests.map(
        ({ name, outcome }, index) =>
          `${outcome === "failed" ? "not ok" : "ok"} ${index + 1} - ${name}${outcome === "skipped" ? " # SKIP" : ""}`,
      ),
      `1..${tests.length}`,
    ]),
  Jest: (tests) =>
    JSON.stringify({
      testResults: [
        {
          name: "a.js",
          status: "passed",
          assertionResults: tests.map(({ name, outcome }) => ({ ancestorTitles: [], title: name, status: outcome })),
        },
      ],
    }),
  Go: (tests) =>
    lines([goEvent("start"), ...tests.map(({ name, outcome }) => goEvent(outcome.slice(0, 4), name)), goEvent("pass")]),
  cargo: (tests) =>
    lines([
      `running ${tests.length} tests`,
      ...tests.map(
        ({ name, outcome }) => `test ${name} ... ${{ passed: "ok", failed: "FAILED", skipped: "ignored" }[outcome]}`,
      ),
      "test result: ",
    ]),
};

describe.each(Object.entries(WRITERS))("a report of %s", (_, write) => {
  const read = (text) => {
    const { cases, problem } = readReport(new TextDecoder().decode(Buffer.from(text)));
    return problem ? undefined : cases.map(({ titles, outcome }) => ({ name: titles.at(-1), outcome }));
  };

  test("reads as it was written, whatever its tests are called and however it is saved", () => {
    fc.assert(
      fc.property(anySuite, anySaving, (tests, save) => void expect(read(save(write(tests)))).toEqual(tests)),
      RUNS,
    );
  });

  test("that is cut off anywhere is refused", () => {
    const property = fc.property(anySuite, fc.nat(), (tests, at) => {
      const whole = write(tests).trimEnd();
      expect(read(whole.slice(0, at % whole.length))).toBeUndefined();
    });
    fc.assert(property, RUNS);
  });
});

test("anything at all gives a reading or names a problem", () => {
  const anything = fc.oneof(
    textFrom([...PIECES, "\n", "    ", "<testsuite>", "</testsuite>", "<testcase/>", "  ---\n", "  ...\n"], 20),
    fc.json(),
  );
  const property = fc.property(anything, (text) => {
    const { value, problems } = readSarif(text);
    expect(value === undefined).toBe(problems.length > 0);
    expect(readReport(text)).toMatchObject({
      cases: expect.any(Array),
      ...(!/^\s*[<{]|\d/.test(text) && { problem: expect.any(String) }),
    });
  });
  fc.assert(property, RUNS);
});
