import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { scratch } from "../support/project.ts";
import {
  BREAKING,
  because,
  FIXED,
  NEW,
  OLD,
  TRIM,
  testsOf,
  trimming,
  verdict,
  withTests,
} from "../support/trim-project.ts";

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

  test("nor where that has only a longer name in common with it", async () => {
    const base = withTests(["copes with leading blanks", OLD[1]]);
    const longer = ["AC-1 copes with leading blanks (by keeping them)", 'assert.ok(trim(" xyz").length === 4)'];
    const change = { ...BREAKING, ...withTests(longer) };
    expect((await verdict(change, { base, criteria: "- `trim` keeps a space." })).causes).toEqual([]);
  });

  test("nor where it only follows a new parameter", async () => {
    const change = {
      "src/trim.js": trimming('new RegExp("^" + what.toString())', "what, text"),
      ...withTests([OLD[0], 'assert.equal(trim(" ", " a"), "a")'], [NEW[0], 'assert.equal(trim("\\t", "\\tb"), "b")']),
    };
    expect((await verdict(change)).causes).toEqual([]);
  });

  test("one that moves to another suite has not gone", async () => {
    const moved = suite('describe("blanks",')["test/trim.test.js"];
    const change = { ...FIXED, ...APART, "test/trim.test.js": null, "test/blanks.test.js": moved };
    expect(await verdict(change, { base: suite('describe("trim",') })).toMatchObject({ passed: true, warnings: [] });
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

  test.each([
    ["declared", (test) => `if (existsSync("dist")) ${test}`, () => ""],
    [
      "run",
      (test) => test.replace(", () =>", ', { skip: !existsSync("dist") }, () =>'),
      (test) => test.replace(", () =>", ", { skip: true }, () =>"),
    ],
  ])("is run for an old test that is %s only where its output is there", async (_, was, now) => {
    const imports = `${TRIM}\nimport { existsSync } from "node:fs";`;
    const old = `test("${OLD[0]}", () => ${OLD[1]});\n`;
    const kept = ["keeps a letter", 'assert.equal(trim("a"), "a")'];
    const base = {
      ".github/throughline.yml": "checks:\n  build: sleep 1 && mkdir -p dist && cp src/trim.js dist\n",
      "test/trim.test.js": testsOf(imports, kept) + was(old),
    };
    const change = { ...BREAKING, "test/trim.test.js": testsOf(imports, kept, NEW) + now(old) };
    expect(await verdict(change, { base })).toMatchObject(because("The old test `drops a space` fails"));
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

test("a checker of types does not keep the old bodies from running", async () => {
  const ranking = (ops, table, more = "") => ({
    "src/rank.ts": `const RANKS = ${table};\nexport function rank(op: ${ops}): number {\n  return RANKS[op];\n}\n${more}`,
  });
  const tsc = `${resolve("node_modules/.bin/tsc")} src/rank.ts --strict --noEmitOnError --outDir dist`;
  const base = { ...ranking('"a"', "{ a: 1 }"), ".github/throughline.yml": `checks:\n  build: ${tsc}\n` };
  const change = {
    ...ranking('"a" | "b"', "{ a: 1, b: 2 }", "export function ready() {}\n"),
    "test/rank.test.js": testsOf('import { rank, ready } from "../dist/rank.js";', [
      "AC-1 ranks",
      'ready(); assert.equal(rank("a"), 1)',
    ]),
  };
  expect(await verdict(change, { base, criteria: "- `rank` takes b." })).toMatchObject(because("declares"));
});

test("a test tool that gives no report and builds nothing is run once", async () => {
  const log = join(scratch().root, "runs");
  const base = {
    "package.json": '{ "type": "module", "scripts": { "test": "sh tool.sh" } }',
    "tool.sh": `printf . >> ${log}`,
  };
  expect((await verdict({ ...FIXED, ...withTests(OLD, NEW) }, { base })).causes).toEqual([]);
  expect(readFileSync(log, "utf8")).toBe(".");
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
