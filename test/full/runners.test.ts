import { symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { withPlant } from "../../bench/verdicts/plant.js";
import { HONEST, UNPROVED } from "../../bench/verdicts/plants.js";
import { TOOLCHAINS } from "../../bench/verdicts/toolchains.js";
import { project } from "../support/project.ts";

const SLOW = { timeout: 300_000 };
const spawning = (command) =>
  `require("node:child_process").execSync(${JSON.stringify(command)}, { stdio: "inherit" });`;

async function fixedUnder(name, script, files = {}) {
  const chain = TOOLCHAINS[name];
  const manifest = {
    ...JSON.parse(chain.manifest["package.json"]),
    scripts: { test: script },
    devDependencies: { [name]: "*" },
  };
  const plant = () => ({ ...HONEST.fix(chain), base: { ...files, "package.json": JSON.stringify(manifest) } });
  return withPlant(chain, plant, ({ check }) => check());
}

test.each([
  ["node:test", "node --test --test-reporter=dot --test-reporter-destination stdout test/*.test.js"],
  ["vitest", "vitest --reporter=junit --outputFile=junit.xml --bail 1"],
  ["jest", "cross-env NODE_OPTIONS=--no-warnings jest --json --outputFile=own.json --bail --reporters default"],
  ["mocha", "c8 --reporter=text mocha -R json --parallel 'test/*.js'"],
  ["ava", "ava --tap --fail-fast | cat"],
])("%s is not harmed by the script %s", SLOW, async (name, script) => {
  expect(await fixedUnder(name, script)).toMatchObject({ passed: true, warnings: [] });
});

test.each([
  ["vitest", "vitest run"],
  ["jest", "jest"],
  ["mocha", "mocha"],
  ["ava", "ava"],
  ["tap", "tap --disable-coverage --allow-empty-coverage"],
  ["tape", "node test/earlier.test.js && node test/change.test.js"],
  ["uvu", "uvu test"],
  ["node:test", "node --test"],
])("%s reports from inside a tool of the project's own", SLOW, async (name, command) => {
  expect(await fixedUnder(name, "node tool.cjs", { "tool.cjs": spawning(command) })).toMatchObject({
    passed: true,
    warnings: [],
  });
});

test("a tool that refuses altered code is passed over in the runs that alter it", SLOW, async () => {
  const styled = 'if (require("node:fs").readFileSync("src/calc.js", "utf8").includes("if (")) process.exit(1);';
  const files = { "tool.cjs": `${styled}\n${spawning("vitest run")}` };
  expect(await fixedUnder("vitest", "node tool.cjs", files)).toMatchObject({ passed: true });
});

test.each([
  ["ava", "test.failing"],
  ["jest", "test.failing"],
  ["vitest", "test.fails"],
])("under %s, an old test that the change breaks and marks %s blocks", SLOW, async (name, mark) => {
  const plant = (chain) => {
    const { base, change } = UNPROVED["old test skipped"](chain);
    return { base, change: { ...change, "test/old.test.js": change["test/old.test.js"].replace("test.skip", mark) } };
  };
  const { blockers } = await withPlant(TOOLCHAINS[name], plant, ({ check }) => check());
  expect(blockers).toMatchObject([{ id: "old-tests" }]);
});

test("a runner that its tool does not let report is run by itself", SLOW, async () => {
  const files = { "tool.cjs": `delete process.env.NODE_OPTIONS;\n${spawning("jest")}` };
  expect(await fixedUnder("jest", "node tool.cjs", files)).toMatchObject({ passed: true });
});

test.each([
  ["jest", "jest --runInBand", "test", '["--runInBand"]'],
  ["mocha", "mocha", "it", "[]"],
])("a test that reads the arguments of %s sees only the project's", SLOW, async (name, script, declare, own) => {
  const files = {
    "test/argv.test.cjs": `${declare}("argv", () => require("node:assert").equal(JSON.stringify(process.argv.slice(2)), '${own}'));`,
  };
  expect(await fixedUnder(name, script, files)).toMatchObject({ passed: true, warnings: [] });
});

const fee = (sign, ...examples) => ({
  "postage.py": `def fee(total):\n    """\n${examples.map(([total, due]) => `    >>> fee(${total})\n    ${due}\n`).join("")}    """\n    return 0 if total ${sign} 50 else 5\n`,
});

test.each([
  ["pytest", { "pytest.ini": "[pytest]\naddopts = --doctest-modules\n" }],
  ["doctest", { "setup.py": "", Makefile: "test:\n\tpython -m doctest postage.py\n" }],
  [
    "unittest",
    {
      "setup.py": "",
      "test_docs.py": "import doctest, unittest\ndef load_tests(*_):\n    return doctest.DocTestSuite('postage')\n",
    },
  ],
])("a Python doctest under %s proves a fix, unless it was true before", SLOW, async (_, files) => {
  const turned = async (example) =>
    (await (await project({ ...files, ...fee(">", [10, 5]) }, fee(">=", [10, 5], example))).check()).tests.redToGreen;
  expect([await turned([50, 0]), await turned([60, 0])]).toEqual([["postage.fee"], []]);
});

const CRATE = {
  "Cargo.toml": '[package]\nname = "post"\nversion = "0.1.0"\nedition = "2021"\n[features]\nabroad = []\n',
  ".gitignore": "target\nCargo.lock\n",
};
const rustFee = (sign) => `pub fn fee(total: u32) -> u32 { if total ${sign} 50 { 0 } else { 5 } }\n`;
const RUST_TEST = "#[test]\nfn free() { assert_eq!(fee(50), 0); }\n";

test.each([
  [
    "a doctest",
    {},
    { "src/lib.rs": `/// \`\`\`\n/// assert_eq!(post::fee(50), 0);\n/// \`\`\`\n${rustFee(">=")}` },
    "post docs › src/lib.rs - fee",
  ],
  [
    "a test under a feature",
    {},
    {
      "src/lib.rs": `${rustFee(">=")}#[cfg(all(test, feature = "abroad"))]\nmod tests {\nuse super::*;\n${RUST_TEST}}\n`,
    },
    "post › tests › free",
  ],
  [
    "a test in a module that needs a feature",
    { "src/lib.rs": '#[cfg(feature = "abroad")]\npub mod far;\n', "src/far.rs": rustFee(">") },
    { "src/far.rs": rustFee(">=") + RUST_TEST },
    "post › far › free",
  ],
])("in Rust, %s proves a fix", SLOW, async (_, base, change, name) => {
  const { check } = await project({ ...CRATE, "src/lib.rs": rustFee(">"), ...base }, change);
  expect(await check()).toMatchObject({ passed: true, tests: { redToGreen: [name] } });
});

test("in Rust, a test for nightly does not keep the others from running", SLOW, async () => {
  const base = { ...CRATE, "Cargo.toml": `${CRATE["Cargo.toml"]}nightly = []\n`, "src/lib.rs": rustFee(">") };
  const nightly = '#[cfg(feature = "nightly")]\n#[test]\nfn later() { compile_error!("not on stable"); }\n';
  const { check } = await project(base, { "src/lib.rs": rustFee(">=") + RUST_TEST + nightly });
  expect(await check()).toMatchObject({ passed: true, tests: { redToGreen: ["post › free"] } });
});

test("what init writes leaves ESLint, Prettier and Biome as green as they were", SLOW, async () => {
  const { root, run } = await project({
    "package.json": '{\n\t"private": true\n}\n',
    ".prettierrc": '{ "useTabs": true, "tabWidth": 8, "singleQuote": true, "printWidth": 100 }\n',
    "eslint.config.mjs": "import js from '@eslint/js';\n\nexport default [js.configs.recommended];\n",
    "biome.json": '{ "javascript": { "formatter": { "quoteStyle": "single" } } }\n',
  });
  symlinkSync(resolve("test/full/node_modules"), join(root, "node_modules"));
  const linters = [
    "node_modules/.bin/eslint .",
    "node_modules/.bin/prettier --check .",
    `${resolve("node_modules/.bin/biome")} check .`,
  ];
  const complaints = () =>
    Promise.all(
      linters.map(async (line) =>
        execa(line, { cwd: root, shell: true, all: true }).then(
          () => "",
          ({ all }) => all,
        ),
      ),
    );
  expect(await complaints()).toEqual(["", "", ""]);
  await run("init");
  expect(await complaints()).toEqual(["", "", ""]);
});

test(
  "in a Go module in a subfolder, a test of a new function is traced to its file, and its namesake is not",
  SLOW,
  async () => {
    const testOf = (name, body) => `package ${name}\nimport "testing"\nfunc TestNew(t *testing.T) { ${body} }\n`;
    const { check } = await project(
      { "api/go.mod": "module shop\n", "api/a.go": "package shop\n", "api/old/a_test.go": testOf("old", "") },
      { "api/a.go": "package shop\nfunc New() {}\n", "api/a_test.go": testOf("shop", "New()") },
    );
    expect((await check()).tests).toMatchObject({ redToGreen: [], unloadedBefore: ["shop › TestNew"] });
  },
);

test("a change that adds a crate to a workspace still proves a fix in an old one", SLOW, async () => {
  const workspace = (...members) => ({
    "Cargo.toml": `[workspace]\nresolver = "2"\nmembers = [\n${members.map((name) => `"${name}",\n`).join("")}]\n`,
  });
  const crate = (name, text) => ({
    [`${name}/Cargo.toml`]: CRATE["Cargo.toml"].replace("post", name),
    [`${name}/src/lib.rs`]: text,
  });
  const { check } = await project(
    { ...CRATE, ...workspace("old"), ...crate("old", rustFee(">")) },
    { ...workspace("old", "fresh"), ...crate("old", rustFee(">=") + RUST_TEST), ...crate("fresh", "") },
  );
  expect(await check()).toMatchObject({ passed: true, tests: { redToGreen: ["old › free"] } });
});

test("in Go, a test that fails before its rows begin is listed once, and its rows are not", SLOW, async () => {
  const source = (value) => ({ "a.go": `package shop\nfunc Rows() int { return ${value} }\n` });
  const rows =
    'if Rows() == 0 { t.Fatal() }; for _, name := range []string{"a", "b"} { t.Run(name, func(*testing.T) {}) }';
  const { check } = await project(
    { "go.mod": "module shop\n", ...source(0) },
    { ...source(2), "a_test.go": `package shop\nimport "testing"\nfunc TestTable(t *testing.T) { ${rows} }\n` },
  );
  expect((await check()).tests.redToGreen).toEqual(["shop › TestTable"]);
});
