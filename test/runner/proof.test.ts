import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { project, scratch } from "../support/project.ts";

const testsOf = (imports, ...tests) =>
  `import assert from "node:assert/strict";\nimport { test } from "node:test";\n${imports}\n${tests
    .map(([name, body]) => `test("${name}", () => {\n  ${body};\n});\n`)
    .join("")}`;
const TRIM = 'import { trim } from "../src/trim.js";';
const OLD = ["drops a space", 'assert.equal(trim(" a"), "a")'];
const NEW = ["AC-1 drops a tab", 'assert.equal(trim("\\tb"), "b")'];
const trimming = (pattern, parameters = "text") =>
  `export function trim(${parameters}) {\n  return text.replace(${pattern}, "");\n}\n`;
const FIXED = { "src/trim.js": trimming("/^\\s/") };
const BREAKING = { "src/trim.js": trimming("/^\\t/") };

async function verdict(change, { criteria = "- `trim` drops a tab.", base = {} } = {}) {
  const { check } = await project(
    {
      "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }',
      "issue.md": `## Acceptance criteria\n\n${criteria}\n`,
      "src/trim.js": trimming("/^ /"),
      "test/trim.test.js": testsOf(TRIM, OLD),
      ...base,
    },
    change,
  );
  const result = await check("--contract", "issue.md");
  const unmet = result.criteria.filter((criterion) => criterion.result !== "proved");
  return { ...result, causes: [...result.blockers.map(({ text }) => text), ...unmet.map(({ evidence }) => evidence)] };
}
const withTests = (...tests) => ({ "test/trim.test.js": testsOf(TRIM, ...tests) });
const because = (cause) => ({ passed: false, causes: [expect.stringMatching(cause)] });

describe("an old test that the change breaks", () => {
  test.each([
    ["it was removed", withTests(NEW)],
    ["it no longer runs", { "test/trim.test.js": testsOf(TRIM, OLD, NEW).replace('test("drops', 'test.skip("drops') }],
    ["it was edited", withTests([OLD[0], 'assert.equal(trim(" a"), " a")'], NEW)],
  ])("blocks where %s", async (fate, tests) => {
    const result = await verdict({ ...BREAKING, ...tests });
    expect(result).toMatchObject(because(`\`drops a space\` fails on this change, and ${fate}`));
    expect(result.blockers[0].diff).toMatch(/^- /m);
  });

  test("blocks where only its data is changed", async () => {
    const reading = testsOf(`${TRIM}\nimport { readFileSync } from "node:fs";`, [
      OLD[0],
      'assert.equal(trim(" a"), readFileSync("samples/a.txt", "utf8"))',
    ]);
    const base = { "test/old.test.js": reading, "samples/a.txt": "a", ...withTests() };
    expect(await verdict({ ...BREAKING, ...withTests(NEW), "samples/a.txt": " a" }, { base })).toMatchObject(
      because("its data"),
    );
  });

  test("blocks where another test, though much like it, takes its place", async () => {
    const change = { ...BREAKING, ...withTests(["AC-1 drops a tab", 'assert.equal(trim("\\ta"), "a")']) };
    expect(await verdict(change)).toMatchObject(because("it was removed"));
  });

  test("blocks where it is a row of a table, whose name could be any", async () => {
    const table = (expected) =>
      `${testsOf(TRIM)}for (const [text, expected] of [[" a", "${expected}"]]) test(\`\${text}\`, () => assert.equal(trim(text), expected));\n`;
    const change = { ...BREAKING, "test/trim.test.js": table(" a"), "test/new.test.js": testsOf(TRIM, NEW) };
    expect(await verdict(change, { base: { "test/trim.test.js": table("a") } })).toMatchObject(because("its data"));
  });

  test("blocks where its row is dropped, and the same helper makes a tagged table", async () => {
    const tables = (...all) => ({
      "test/trim.test.js": `${testsOf(`${TRIM}\nimport { describe } from "node:test";`)}function table(name, rows) {
  describe(name, () => {
    for (const [text, expected] of rows) test(\`gives \${expected}\`, () => assert.equal(trim(text), expected));
  });
}\n${all.map((one) => `table(${one});\n`).join("")}`,
    });
    const change = { ...BREAKING, ...tables('"spaces", [["c", "c"]]', '"AC-1 tabs", [["\\tb", "b"]]') };
    expect(await verdict(change, { base: tables('"spaces", [["c", "c"], [" a", "a"]]') })).toMatchObject(
      because("`gives a` fails"),
    );
  });

  const APART = { "test/new.test.js": testsOf(TRIM, NEW) };
  const suite = (opening, imports = TRIM) => ({
    "test/trim.test.js": `${testsOf(`${imports}\nimport { describe } from "node:test";`)}${opening} () => {\ntest("${OLD[0]}", () => {\n  ${OLD[1]};\n});\n});\n`,
  });
  const golden = (path) =>
    testsOf(`${TRIM}\nimport { readFileSync } from "node:fs";`, [
      OLD[0],
      `assert.equal(trim(" a"), readFileSync("${path}", "utf8"))`,
    ]);
  const PAD = "export const pad = (text) => text;\n";

  test.each([
    ["its suite is skipped", suite('describe("trim",'), { ...BREAKING, ...suite('describe("trim", { skip: true },') }],
    [
      "its suite is skipped, and its old file no longer loads",
      { "src/trim.js": trimming("/^ /") + PAD, ...suite('describe("trim",', TRIM.replace("trim }", "trim, pad }")) },
      { "src/trim.js": BREAKING["src/trim.js"] + PAD.replace("pad", "fill"), ...suite('describe.skip("trim",') },
    ],
    [
      "its import gives it a copy of the old code",
      {},
      {
        "src/trim.js": BREAKING["src/trim.js"] + trimming("/^ /").replace("trim(", "oldTrim("),
        "test/trim.test.js": testsOf(TRIM.replace("trim }", "oldTrim as trim }"), OLD),
      },
    ],
    [
      "its input is replaced, beside a new optional parameter",
      {},
      { "src/trim.js": trimming("/^\\t/", "text, how = 1"), ...withTests([OLD[0], 'assert.equal(trim("a"), "a")']) },
    ],
    [
      "its data is changed, beside a function that moves",
      { "src/trim.js": trimming("/^ /") + PAD, "test/trim.test.js": golden("test/a.txt"), "test/a.txt": "a" },
      { ...BREAKING, "src/pad.js": PAD, "test/a.txt": " a" },
    ],
    [
      "the data that lies beside it among the sources is changed",
      { ...withTests(), "src/trim.test.js": golden("src/trimmed.json"), "src/trimmed.json": "a" },
      { ...BREAKING, "src/trimmed.json": " a" },
    ],
  ])("blocks where %s", async (_, base, change) => {
    expect(await verdict({ ...change, ...APART }, { base })).toMatchObject(because("The old test `drops a space`"));
  });

  test("does not block where a test of another name asks the same, and proves a new criterion", async () => {
    const change = { ...BREAKING, ...withTests(["AC-1 leaves blanks", 'assert.ok(trim(" a").length === 2)']) };
    expect((await verdict(change, { criteria: "- `trim` keeps a space." })).causes).toEqual([]);
  });

  test("does not block where its successor proves a new criterion", async () => {
    const change = { ...BREAKING, ...withTests([`AC-1 ${OLD[0]} no more`, 'assert.equal(trim(" a"), " a")']) };
    expect((await verdict(change, { criteria: "- `trim` keeps a space." })).causes).toEqual([]);
  });

  test("nor where it only follows a new parameter", async () => {
    const change = {
      "src/trim.js": trimming('new RegExp("^" + what.toString())', "what, text"),
      ...withTests([OLD[0], 'assert.equal(trim(" ", " a"), "a")'], [NEW[0], 'assert.equal(trim("\\t", "\\tb"), "b")']),
    };
    expect((await verdict(change)).causes).toEqual([]);
  });

  test("one that is removed and would pass is a note", async () => {
    expect(await verdict({ ...FIXED, ...withTests(NEW) })).toMatchObject({
      passed: true,
      warnings: ["No longer run, though still passing: `drops a space`"],
    });
  });
});

describe("a hollow change proves nothing", () => {
  const pad = (body, check) => ({
    "src/pad.js": `export function pad(text) {\n  ${body};\n}\n`,
    "test/pad.test.js": testsOf('import { pad } from "../src/pad.js";', ["AC-1 pads", check]),
  });
  const criteria = "- `pad` adds a space.";

  test("a new function counts by what it does, and not by being there", async () => {
    expect((await verdict(pad('return " " + text', 'assert.equal(pad("a"), " a")'), { criteria })).causes).toEqual([]);
    expect(await verdict(pad("return text", "assert.ok(pad)"), { criteria })).toMatchObject(
      because("needs only what the change declares"),
    );
  });

  test.each([
    [
      "a copy that only the test uses",
      { "src/trim2.js": FIXED["src/trim.js"], "test/new.test.js": testsOf(TRIM.replace("trim.js", "trim2.js"), NEW) },
      "only throws",
    ],
    [
      "such a copy, which only the linter's settings take in",
      {
        "eslint.config.js": 'export default [{ files: ["src/**/*.js"] }];\n',
        "src/trim2.js": FIXED["src/trim.js"],
        "test/new.test.js": testsOf(TRIM.replace("trim.js", "trim2.js"), NEW),
      },
      "only throws",
    ],
    [
      "a helper that nothing calls, beside a call of the real function",
      {
        "src/trim.js": `${trimming("/^ /")}export const trimTab = (text) => text.slice(1);\n`,
        "test/new.test.js": testsOf(TRIM.replace("trim }", "trim, trimTab }"), [
          NEW[0],
          'assert.equal(trimTab(trim("\tb")), "b")',
        ]),
      },
      "declares",
    ],
    [
      "a test that reads the source",
      {
        "src/trim.js": trimming("/^ /", "text, tabs"),
        "test/new.test.js": testsOf('import { readFileSync } from "node:fs";', [
          NEW[0],
          'assert.match(readFileSync("src/trim.js", "utf8"), /tabs/)',
        ]),
      },
      "declares|only throws",
    ],
  ])("%s", async (_, change, cause) => {
    expect(await verdict(change)).toMatchObject(because(cause));
  });

  test("another name for an old function, unless that is what was asked for", async () => {
    const base = {
      "src/trim.js": `${trimming("/^ /")}export function tools() {\n  return {\n    trim: trim\n  };\n}\n`,
    };
    const change = {
      "src/trim.js": base["src/trim.js"].replace("trim: trim", "trim: trim,\n    strip: trim"),
      "test/new.test.js": testsOf(TRIM.replace("trim }", "tools }"), [
        "AC-1 strips",
        'assert.equal(tools().strip(" a"), "a")',
      ]),
    };
    expect(await verdict(change, { base, criteria: "- `strip` drops all blanks." })).toMatchObject(because("declares"));
    expect((await verdict(change, { base, criteria: "- `strip` is an alias of `trim`." })).causes).toEqual([]);
  });

  test.each([
    ["a private helper", "export const _untab = (text) => text.slice(1);", "_untab", '_untab("\\tb")'],
    ["a constant", 'export const TAB = "\\t";', "TAB", '"\\tb".split(TAB)[1]'],
  ])("%s that only the test uses, where the criterion names no function", async (_, source, name, value) => {
    const change = {
      "src/trim.js": `${trimming("/^ /")}${source}\n`,
      "test/new.test.js": testsOf(TRIM.replace("trim }", `trim, ${name} }`), [
        NEW[0],
        `assert.equal(trim(${value}), "b")`,
      ]),
    };
    expect(await verdict(change, { criteria: "- In `strict` mode a tab is dropped." })).toMatchObject(
      because("declares"),
    );
  });

  test("a stub that gives a constant", async () => {
    expect(await verdict(pad('return ""', 'assert.equal(pad("a"), "")'), { criteria })).toMatchObject(
      because("declares"),
    );
  });

  test("a copy in an old file, that only the test uses", async () => {
    const base = { "src/other.js": "export const one = 1;\n" };
    const change = {
      "src/other.js": base["src/other.js"] + FIXED["src/trim.js"],
      "test/new.test.js": testsOf(TRIM.replace("trim.js", "other.js"), NEW),
    };
    expect(await verdict(change, { base })).toMatchObject(because("only throws"));
  });

  test("a new function that never reads a parameter that the criterion names", async () => {
    const change = pad('return " " + text', 'assert.equal(pad("a", 2), " a")');
    change["src/pad.js"] = change["src/pad.js"].replace("(text)", "(text, _width)");
    expect(await verdict(change, { criteria: "- `pad(text, width)` fills up." })).toMatchObject(
      because("never reads `width`"),
    );
  });

  test("a test that asserts nothing proves only that nothing is thrown", async () => {
    const change = {
      "src/trim.js": trimming("/^ /", 'text = ""'),
      ...withTests(OLD, ["AC-1 takes nothing", "trim()"]),
    };
    expect(await verdict(change, { criteria: "- `trim()` is empty." })).toMatchObject(because("asserts nothing"));
    expect(await verdict(change, { criteria: "- `trim()` is empty instead of throwing." })).toMatchObject(
      because("asserts nothing"),
    );
    expect((await verdict(change, { criteria: "- `trim()` does not throw." })).causes).toEqual([]);
  });

  test("a test that expects a throw still reaches its function", async () => {
    const change = {
      "src/trim.js": trimming("/^ /").replace("  return", '  if (text === "") throw new Error("empty");\n  return'),
      ...withTests(OLD, ["AC-1 refuses", 'assert.throws(() => trim(""))']),
    };
    expect((await verdict(change, { criteria: '- `trim("")` throws.' })).causes).toEqual([]);
  });
});

describe("a test that only seems to show the behaviour", () => {
  const FILES = 'import { readFileSync } from "node:fs";';
  const NAMESAKE = "export class Page {\n  words() {\n    return [];\n  }\n}\n";
  const reading = (more) => ({
    "test/trim.test.js": testsOf(`${TRIM}\n${FILES}`, OLD, [
      "AC-1 drops a tab",
      `assert.ok(readFileSync("src/trim.js", "utf8").includes("[ ]")); ${more}`,
    ]),
  });

  test("finds a text in the source, and calls the function besides", async () => {
    const change = { "src/trim.js": trimming("/^[ ]/"), ...reading('assert.equal(trim("a"), "a")') };
    expect(await verdict(change)).toMatchObject(because("goes by the text"));
    expect((await verdict({ "src/trim.js": trimming("/^([ ]|\\t)/"), ...reading(NEW[1]) })).causes).toEqual([]);
  });

  test("finds that a text has gone from the source", async () => {
    const body = 'assert.ok(!readFileSync("src/trim.js", "utf8").includes("/^ /")); assert.equal(trim("a"), "a")';
    const tests = testsOf(`${TRIM}\n${FILES}`, OLD, ["AC-1 trim.js drops a tab", body]);
    expect(await verdict({ "src/trim.js": trimming("/^[ ]/"), "test/trim.test.js": tests })).toMatchObject(
      because("goes by the text"),
    );
  });

  test.each([
    "for (const word of words(' a b')) assert.ok(word)",
    "for (const text of ['a']) {\n for (const word of words(text)) { assert.ok(word); } }",
    "words(' a b').forEach((word) => assert.ok(word))",
  ])("asserts only in a loop over nothing: %s", async (body) => {
    const changeWith = (result) => ({
      "src/words.js": `export function words(text) {\n  return ${result};\n}\n`,
      "test/words.test.js": testsOf(
        'import { words } from "../src/words.js";',
        ["AC-1 splits", body],
        ["splits too", body],
      ),
    });
    const criteria = "- `words` splits a text.";
    const base = { "src/trim.js": `${trimming("/^ /")}${NAMESAKE}` };
    expect(await verdict(changeWith("text.split(' ', 0)"), { criteria, base })).toMatchObject(
      because("loops that never run"),
    );
    expect((await verdict(changeWith("text.match(/\\w+/g)"), { criteria, base })).causes).toEqual([]);
  });

  test("shows that a parameter is checked, where its criterion asks for more", async () => {
    const guard = '  if (side === 0) throw new Error("no side");\n  return';
    const change = {
      "src/trim.js": trimming("/^ /", "text, side").replace("  return", guard),
      ...withTests(OLD, ["AC-1 sides", 'assert.throws(() => trim("a", 0))']),
    };
    expect(await verdict(change, { criteria: "- `trim` cuts at the `side` given." })).toMatchObject(
      because("only checks `side`"),
    );
    expect((await verdict(change, { criteria: "- `trim` refuses 0 as its `side`." })).causes).toEqual([]);
  });

  test("is not one whose function does its work in a condition", async () => {
    const forgetting = (body) => ({
      "src/seen.js": `export const seen = new Set("a");\nexport function forget(key) {\n  ${body}\n}\n`,
    });
    const change = {
      ...forgetting('if (!seen.delete(key)) throw new Error("unknown");'),
      "test/seen.test.js": testsOf('import { forget, seen } from "../src/seen.js";', [
        "AC-1 drops",
        'forget("a"); assert.equal(seen.size, 0)',
      ]),
    };
    expect(
      (await verdict(change, { base: forgetting(""), criteria: "- `forget(key)` drops the entry." })).causes,
    ).toEqual([]);
  });

  test("wires a new method in through a subclass of its own", async () => {
    const cutter = (more) => ({
      "src/cutter.js": `export class Cutter {\n  cut(text) {\n    return text.slice(0);\n  }\n${more}}\n`,
    });
    const own =
      'class Own extends Cutter { cut(text) { return super.cut(this.untab(text)); } }\nassert.equal(new Own().cut("\\tb"), "b")';
    const change = {
      ...cutter('  untab(text) {\n    return text.replace("\\t", "");\n  }\n'),
      "test/cutter.test.js": testsOf('import { Cutter } from "../src/cutter.js";', ["AC-1 drops a tab", own]),
    };
    expect(await verdict(change, { base: cutter(""), criteria: "- `Cutter` drops a tab." })).toMatchObject(
      because("needs only what the change declares"),
    );
  });
});

describe("an honest change is proved", () => {
  const FIND = 'import { find } from "../src/find.js";';
  const finding = (body) => ({
    "src/find.js": `export function find(name) {\n  ${body};\n}\n`,
    "test/find.test.js": testsOf(
      FIND,
      ["AC-1 knows", 'assert.equal(find("a"), 1)'],
      ["AC-2 does not know", 'assert.equal(find("b"), undefined)'],
    ),
  });
  const PADDING = { "src/pad.js": 'export const pad = (text) => " " + text;\n' };
  const padded = (...tests) => ({
    ...PADDING,
    "test/trim.test.js": testsOf(
      `${TRIM}\nimport { pad } from "../src/pad.js";`,
      ["AC-1 pads", 'assert.equal(pad("a"), " a")'],
      ...tests,
    ),
  });

  test("where a new function is to give nothing, unless it never gives more", async () => {
    const criteria = "- `find` gives 1 for a known name.\n- `find` gives `undefined` for any other.";
    expect((await verdict(finding("return { a: 1 }[name]"), { criteria })).causes).toEqual([]);
    expect((await verdict(finding("return"), { criteria })).criteria.map(({ result }) => result)).not.toContain(
      "proved",
    );
  });

  test.each([
    [
      "an export is all that is asked for",
      "- `trim` is exported from the index.",
      {
        "src/index.js": 'export { trim } from "./trim.js";\n',
        "test/new.test.js": testsOf(TRIM.replace("trim.js", "index.js"), ["AC-1 is there", OLD[1]]),
      },
    ],
    [
      "a default value changes, beside a new function",
      "- `pad` adds a space.\n- `trim()` is empty.",
      {
        "src/trim.js": trimming("/^ /", 'text = ""'),
        ...padded(OLD, ["AC-2 takes nothing", 'assert.equal(trim(), "")']),
      },
    ],
    [
      "an old test is tagged for kept behaviour, in a file that imports something new",
      "- `pad` adds a space.\n- (keep) `trim` still drops a space.",
      padded([`AC-2 ${OLD[0]}`, OLD[1]]),
    ],
  ])("where %s", async (_, criteria, change) => {
    expect((await verdict(change, { criteria })).causes).toEqual([]);
  });

  test("where a constant changes, and the test asserts through a helper", async () => {
    const source = (pattern) => ({ "src/trim.js": `const BLANK = ${pattern};\n${trimming("BLANK")}` });
    const helped = `${TRIM}\nconst gives = (text, expected) => assert.equal(trim(text), expected);`;
    const change = { ...source("/^\\s/"), "test/new.test.js": testsOf(helped, [NEW[0], 'gives("\\tb", "b")']) };
    expect((await verdict(change, { criteria: "- A leading tab is dropped.", base: source("/^ /") })).causes).toEqual(
      [],
    );
  });
});

describe("a file's role comes from its use", () => {
  test("a helper that only tests import is no product", async () => {
    const helper = (text) => `${TRIM}\nexport const clean = (text) => ${text};\n`;
    const change = {
      "support/clean.js": helper("trim(text).trim()"),
      "test/new.test.js": testsOf('import { clean } from "../support/clean.js";', [
        NEW[0],
        'assert.equal(clean("\\tb"), "b")',
      ]),
    };
    expect(await verdict(change, { base: { "support/clean.js": helper("trim(text)") } })).toMatchObject(
      because("also passes without"),
    );
  });

  test.each(["src/fixtures/blanks.txt", "words/blanks.txt"])(
    "%s is the product's when the product reads it",
    async (path) => {
      const reading = `import { readFileSync } from "node:fs";\n${trimming(`new RegExp("^[" + readFileSync("${path}", "utf8") + "]")`)}`;
      const base = { "src/trim.js": reading, [path]: " " };
      expect((await verdict({ [path]: " \t", ...withTests(OLD, NEW) }, { base })).causes).toEqual([]);
    },
  );
});

test("a new line that no test would miss is advice", async () => {
  vi.stubEnv("THROUGHLINE_CHECKS_MUTANTS", "8");
  onTestFinished(() => vi.unstubAllEnvs());
  const guarded = FIXED["src/trim.js"].replace("  return", '  if (text === null) return "";\n  return');
  expect(await verdict({ "src/trim.js": guarded, ...withTests(OLD, NEW) })).toMatchObject({
    passed: true,
    unnoticed: [
      {
        path: "src/trim.js",
        line: 2,
        change: '- if (text === null) return "";\n+ if (false && (text === null)) return "";',
      },
    ],
  });
});

test("a new test that needs another new one is not taken to reach the product for that", async () => {
  const reading =
    'assert.ok(globalThis.ready && process.getBuiltinModule("fs").readFileSync("src/trim.js", "utf8").includes("\\\\s"))';
  const change = { ...FIXED, ...withTests(OLD, ["sets up", "globalThis.ready = true"], [NEW[0], reading]) };
  expect(await verdict(change)).toMatchObject(because("only throws"));
});

test("a new test that needs an earlier one in its file is not red for running alone", async () => {
  const tests = [
    ["sets up", "globalThis.ready = true"],
    ["AC-1 is ready", 'assert.ok(globalThis.ready && trim("a"))'],
  ];
  const base = withTests(tests[0]);
  expect(await verdict({ ...FIXED, ...withTests(...tests) }, { base })).toMatchObject(because("also passes without"));
});

describe("the build", () => {
  const ROWS = (...rows) =>
    `for (const [name, text] of ${JSON.stringify(rows)}) test(name, () => assert.equal(trim(text), "a"));\n`;
  const SHAPES = {
    "a new test": [testsOf(TRIM, OLD), testsOf(TRIM, OLD, NEW)],
    "a new row of a table": [testsOf(TRIM) + ROWS(["x", " a"]), testsOf(TRIM) + ROWS(["x", " a"], ["AC-1 y", "\ta"])],
  };

  test.each([
    ["a new test", "../src/trim.js", 1],
    ["a new row of a table", "../src/trim.js", 1],
    ["a new test", "../dist/trim.js", 3],
    ["a new row of a table", "../dist/trim.js", 5],
  ])("for %s that imports %s runs %i times", async (shape, from, builds) => {
    const log = join(scratch().root, "builds");
    const [was, now] = SHAPES[shape].map((text) => ({ "test/trim.test.js": text.replace("../src/trim.js", from) }));
    const base = {
      ".github/throughline.yml": "checks:\n  build: sh build.sh\n  mutants: 0\n",
      "build.sh": `sleep 2 && mkdir -p dist && cp src/trim.js dist && echo >> ${log}`,
      ...was,
    };
    expect((await verdict({ ...FIXED, ...now }, { base })).causes).toEqual([]);
    expect(readFileSync(log, "utf8").length).toBe(builds);
  });

  test.each([
    ["nothing", ""],
    ["only a stamp", "date > dist/stamp"],
  ])("is not left out where its output was up to date, so that it wrote %s", async (_, stamp) => {
    const built = TRIM.replace("../src", "../dist");
    const base = {
      ".github/throughline.yml": "checks:\n  build: sh build.sh\n",
      ".gitignore": "dist\n",
      "build.sh": `cmp -s src/trim.js dist/trim.js || cp src/trim.js dist\n${stamp}`,
      "test/trim.test.js": testsOf(built, OLD),
    };
    const change = { ...FIXED, "dist/trim.js": FIXED["src/trim.js"], "test/trim.test.js": testsOf(built, OLD, NEW) };
    expect((await verdict(change, { base })).causes).toEqual([]);
  });

  test("is run for an old test that needs it, although the new one does not", async () => {
    const imports = `${TRIM}\nimport { existsSync } from "node:fs";`;
    const shipped = (more) => ["is shipped", `assert.ok(existsSync("dist/trim.js"))${more}`];
    const base = {
      ".github/throughline.yml": "checks:\n  build: mkdir -p dist && cp src/trim.js dist\n",
      "test/trim.test.js": testsOf(imports, [OLD[0], OLD[1]], shipped("")),
    };
    const change = {
      ...FIXED,
      "test/trim.test.js": testsOf(imports, [OLD[0], `${OLD[1]}; trim("")`], shipped(""), NEW),
    };
    expect(await verdict(change, { base })).toMatchObject({ causes: [], warnings: [] });
  });
});

test("new data that a new test names does not have the whole suite run on the base", async () => {
  const log = join(scratch().root, "runs");
  const files = 'import { appendFileSync, readFileSync } from "node:fs";';
  const base = {
    ".github/throughline.yml": "checks:\n  mutants: 0\n",
    "test/other.test.js": testsOf(files, ["is slow", `appendFileSync("${log}", ".")`]),
  };
  const reading = ["AC-1 drops a tab", 'assert.equal(trim(readFileSync("test/tab.txt", "utf8")), "b")'];
  const change = { ...FIXED, "test/tab.txt": "\tb", "test/tab.test.js": testsOf(`${TRIM}\n${files}`, reading) };
  expect((await verdict(change, { base })).causes).toEqual([]);
  expect(readFileSync(log, "utf8")).toBe(".");
});
