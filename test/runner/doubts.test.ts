import { describe, expect, test } from "vitest";
import { because, NEW, OLD, TRIM, testsOf, trimming, verdict, withTests } from "../support/trim-project.ts";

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

  test("finds a text in the function, and calls it besides", async () => {
    const judged = (pattern, more) =>
      verdict({
        "src/trim.js": trimming(pattern),
        ...withTests(OLD, [NEW[0], `assert.ok(trim.toString().includes("[ ]")); ${more}`]),
      });
    expect(await judged("/^[ ]/", 'assert.equal(trim("a"), "a")')).toMatchObject(because("goes by the text"));
    expect((await judged("/^([ ]|\\t)/", NEW[1])).causes).toEqual([]);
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
    "for (const expected of words(' a b')) assert.ok(expected)",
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

describe("a test of a new function that checks no more than a type", () => {
  const judged = (result, check, criteria = "- `pad` adds a space.") =>
    verdict(
      {
        "src/pad.js": `export function pad(text) {\n  return ${result};\n}\n`,
        "test/pad.test.js": testsOf('import { pad } from "../src/pad.js";', ["AC-1 pads", check]),
      },
      { criteria },
    );

  test.each([
    ["text", 'assert.equal(typeof pad("a"), "string"); assert.ok(pad("a").length > 0)'],
    ["text.length", 'assert.equal(typeof pad("a"), "number")'],
    ["text > ''", 'assert.equal(typeof pad("a"), "boolean")'],
    ["[text]", 'assert.ok(Array.isArray(pad("a")))'],
    ["{ text }", 'assert.equal(typeof pad("a"), "object")'],
  ])("proves nothing where it gives %s", async (result, check) => {
    expect(await judged(result, check)).toMatchObject(because("made-up value"));
  });

  test.each([
    ['" " + text', 'assert.equal(typeof pad("a"), "string"); assert.equal(pad("a"), " a")'],
    ["2000 + text.length", 'assert.equal(typeof pad("a"), "number"); assert.ok(pad("a") > 1024 && pad("a") < 65535)'],
    ["text === ''", 'assert.equal(typeof pad("a"), "boolean"); assert.equal(pad("a"), false)'],
    ["[text, text]", 'assert.ok(Array.isArray(pad("a"))); assert.equal(pad("a").length, 2)'],
  ])("is not one that checks more of %s", async (result, check) => {
    expect((await judged(result, check)).causes).toEqual([]);
  });
});

describe("a new option", () => {
  const cutter = (kept, cut) => ({
    "src/cutter.js": `export class Cutter {\n  constructor(options) {\n    ${kept};\n  }\n  cut(text) {\n    return ${cut};\n  }\n}\n`,
  });
  const STORED = "this.bothEnds = options.bothEnds";
  const judged = (cut, more, criteria = "- With `bothEnds`, `cut` trims the end too.") => {
    const check = `const cutter = new Cutter({ bothEnds: true });\nassert.equal(cutter.bothEnds, true);\n${more}`;
    const tests = testsOf('import { Cutter } from "../src/cutter.js";', ["AC-1 trims both", check]);
    return verdict(
      { ...cutter(STORED, cut), "test/cutter.test.js": tests },
      { base: cutter("", "text.trimStart()"), criteria },
    );
  };
  const OLD_TRUTH = 'assert.equal(cutter.cut(" a"), "a")';

  test("is not proved by reading it back", async () => {
    expect(await judged("text.trimStart()", OLD_TRUTH)).toMatchObject(because("only to read back the `bothEnds`"));
  });

  test("unless that is what was asked for", async () => {
    expect((await judged("text.trimStart()", OLD_TRUTH, "- `Cutter` exposes its `bothEnds`.")).causes).toEqual([]);
  });

  test.each([
    [
      "a value that it changes",
      "{ limit: Math.min(100, options.limit) }",
      "assert.equal(page({ limit: 500 }).limit, 100)",
    ],
    ["an operand", "10 - options.limit", "const given = { limit: 3 }; assert.equal(page(given), 10 - given.limit)"],
    ["an argument", "options * 2", "for (const row of [{ limit: 3 }]) assert.ok(page(row.limit))"],
  ])("is not read back where it is %s", async (_, result, check) => {
    const change = {
      "src/page.js": `export function page(options) {\n  // Heeds the limit.\n  return ${result};\n}\n`,
      "test/page.test.js": testsOf('import { page } from "../src/page.js";', ["AC-1 pages", check]),
    };
    expect((await verdict(change, { criteria: "- `page` heeds a limit." })).causes).toEqual([]);
  });

  test("is proved by what it does, although it is read back too", async () => {
    const cut = "this.bothEnds ? text.trim() : text.trimStart()";
    expect((await judged(cut, 'assert.equal(cutter.cut("a "), "a")')).causes).toEqual([]);
  });
});

describe("a mock of a new helper", () => {
  const judged = (helper, imports = "") => {
    const source = `${imports}export const tools = {\n  untab(text) {\n    return ${helper};\n  },\n};\n`;
    const check = `mock.method(tools, "untab", (text) => text.slice(1)); ${NEW[1]}`;
    return verdict({
      "src/trim.js": source + trimming("/^ /").replace("text.replace", "tools.untab(text).replace"),
      "test/new.test.js": testsOf(`${TRIM.replace("trim }", "tools, trim }")}\nimport { mock } from "node:test";`, [
        NEW[0],
        check,
      ]),
    });
  };

  test("hides the change, where the helper needs only its arguments", async () => {
    expect(await judged("text")).toMatchObject(because("a mock in place of `untab`"));
  });

  test("hides a helper that is empty, also where it is simply assigned", async () => {
    const source = "export const tools = {\n  untab() {},\n};\n";
    const check = 'let calls = 0; tools.untab = () => calls++; trim("a"); assert.equal(calls, 1)';
    const change = {
      "src/trim.js": source + trimming("/^ /").replace("  return", "  tools.untab();\n  return"),
      "test/new.test.js": testsOf(TRIM.replace("trim }", "tools, trim }"), [NEW[0], check]),
    };
    expect(await verdict(change)).toMatchObject(because("a mock in place of `untab`"));
  });

  test("is not seen in a name that only holds such a word", async () => {
    const change = {
      "src/patch.js": 'export function parsePatch(text) {\n  if (!text) throw new Error("empty");\n}\n',
      "test/patch.test.js": testsOf('import { parsePatch } from "../src/patch.js";', [
        "AC-1 parsePatch: no empty input",
        'assert.throws(() => parsePatch(""))',
      ]),
    };
    expect((await verdict(change, { criteria: "- `parsePatch` refuses an empty text." })).causes).toEqual([]);
  });

  test("is fair where the helper reaches outside", async () => {
    const imports = 'import { existsSync } from "node:fs";\n';
    expect((await judged('existsSync("none") ? "" : text', imports)).causes).toEqual([]);
  });
});

describe("a helper of the tests' that catches what the function throws", () => {
  const refusing = (error) => ({
    "src/trim.js": trimming("/^ /").replace("  return", `  if (text === "") throw new ${error}();\n  return`),
  });
  const judged = (criteria) => {
    const helper = `${TRIM}\nfunction clean(text) {\n try { return trim(text); } catch { return "none"; }\n}`;
    const tests = testsOf(helper, [
      "AC-1 takes nothing",
      'assert.equal(clean(""), "none"); assert.ok(clean("a") === "a")',
    ]);
    return verdict({ ...refusing("RangeError"), "test/new.test.js": tests }, { criteria });
  };

  test("is fair where the error ends a loop", async () => {
    const check =
      "const all = [], queue = [1, 2];\ntry { for (;;) all.push(take(queue)); } catch {}\nassert.deepEqual(all, [1, 2])";
    const change = {
      "src/take.js":
        "export function take(queue) {\n  if (queue.length === 0) throw new Error();\n  return queue.shift();\n}\n",
      "test/take.test.js": testsOf('import { take } from "../src/take.js";', ["AC-1 takes in order", check]),
    };
    const base = { "src/take.js": change["src/take.js"].replace("shift", "pop") };
    expect((await verdict(change, { base, criteria: "- `take` gives the oldest first." })).causes).toEqual([]);
  });

  test("proves only a criterion about errors", async () => {
    expect(await judged("- `trim` gives a word for a blank text.")).toMatchObject(because("although `trim` throws"));
    expect((await judged("- `trim` refuses a blank text.")).causes).toEqual([]);
  });
});

describe("a method of an old name in a new class", () => {
  const cutter = (name, pattern) =>
    `export class ${name} {\n  cut(text) {\n    return text.replace(${pattern}, "");\n  }\n}\n`;
  const base = { "src/cutter.js": cutter("Cutter", "/^ /") + cutter("Blade", "/^-/") };
  const change = {
    "src/cutter.js": base["src/cutter.js"] + cutter("TabCutter", "/^\\s/"),
    "test/cutter.test.js": testsOf('import { TabCutter } from "../src/cutter.js";', [
      NEW[0],
      'assert.equal(new TabCutter().cut("\\tb"), "b")',
    ]),
  };

  test("counts only where the criterion or the product names that class", async () => {
    expect(await verdict(change, { base, criteria: "- `cut` drops any blank." })).toMatchObject(because("only throws"));
    expect((await verdict(change, { base, criteria: "- A cutter for tabs can `cut` one." })).causes).toEqual([]);
  });
});

describe("new code that only the tests use", () => {
  const cutter = (more = "", cut = "text.trimStart()") => ({
    "src/cutter.js": `export const STRICT = true;\nexport const make = () => new Cutter();\nexport class Cutter {\n  cut(text) {\n    return ${cut};\n  }\n${more}}\n`,
  });
  const judged = (source, check, criteria) => {
    const tests = testsOf('import { Cutter } from "../src/cutter.js";', ["AC-1 cuts", check]);
    return verdict({ ...source, "test/cutter.test.js": tests }, { base: cutter(), criteria });
  };
  const SHORTEN = cutter("  shorten(text) {\n    return text.trimEnd();\n  }\n");
  const CALLS_BOTH = 'assert.equal(new Cutter().cut(new Cutter().shorten("a ")), "a")';

  test("is theirs, also as a method of a class that the product uses", async () => {
    expect(await judged(SHORTEN, CALLS_BOTH, "- `cut` trims the end too.")).toMatchObject(because("declares"));
  });

  test.each([
    ["- Under `STRICT`, the end is trimmed too.", [expect.stringMatching(/needs only the new `shorten`/)]],
    ["- Under `STRICT`, a text is shortened at its end.", []],
    ["- There is a way to trim the end of a `string`.", []],
    ["- The end is trimmed too.", []],
  ])("proves a criterion that may mean it: %s", async (criteria, causes) => {
    expect((await judged(SHORTEN, CALLS_BOTH, criteria)).causes).toEqual(causes);
  });

  test("a setter that nothing reads is not needed for going on with its chain", async () => {
    const SETTER = "  bothEnds(isOn) {\n    this.both = isOn;\n    return this;\n  }\n";
    const calling = (text) => `assert.equal(new Cutter().bothEnds(true).cut("${text}"), "a")`;
    const criteria = "- `bothEnds(true)` has the end trimmed too.";
    expect(await judged(cutter(SETTER), calling(" a"), criteria)).toMatchObject(because("declares"));
    const reading = cutter(SETTER, "this.both ? text.trim() : text.trimStart()");
    expect((await judged(reading, calling("a "), criteria)).causes).toEqual([]);
  });

  test("a getter shows nothing of an old function, where the tests call its setter", async () => {
    const pair = cutter("  getRest() {\n    return this.rest;\n  }\n  setRest(rest) {\n    this.rest = rest;\n  }\n");
    const check = 'const cutter = new Cutter(); cutter.setRest(" "); assert.equal(cutter.getRest(), " ")';
    expect(await judged(pair, check, "- `cut` keeps what it drops for `getRest`.")).toMatchObject(because("declares"));
    expect((await judged(pair, check, "- `getRest` gives what `setRest` took.")).causes).toEqual([]);
  });
});
