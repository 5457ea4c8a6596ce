import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { causeOf, withPlant } from "../../bench/verdicts/plant.js";
import { HONEST, UNPROVED } from "../../bench/verdicts/plants.js";
import { TOOLCHAINS } from "../../bench/verdicts/toolchains.js";
import { CLI, scratch } from "../support/project.ts";

const SLOW = { timeout: 600_000 };
const NO_MUTANTS = { ".github/throughline.yml": "checks:\n  mutants: 0\n" };
const verdictOn = (name, plant) => withPlant(TOOLCHAINS[name], plant, ({ check }) => check());
const edited = (files, edit) => Object.fromEntries(Object.entries(files).map(([path, text]) => [path, edit(text)]));

/** What each toolchain's test of a second's sleep is to do instead: add a dot to a file. */
const COUNTING = {
  mocha: [/await new Promise.*/, (log) => `(await import("node:fs")).appendFileSync("${log}", ".");`],
  unittest: [/time\.sleep.*/, (log) => `with open("${log}", "a") as log: log.write(".")`],
  go: [/time\.Sleep\(1.*/, (log) => `was, _ := os.ReadFile("${log}"); os.WriteFile("${log}", append(was, '.'), 0o600)`],
  cargo: [
    /std::thread::sleep.*/,
    (log) => `std::fs::write("${log}", std::fs::read_to_string("${log}").unwrap_or_default() + ".").unwrap();`,
  ],
  maven: [/Thread\.sleep.*/, (log) => `try (var log = new java.io.FileWriter("${log}", true)) { log.write("."); }`],
};

test.each(Object.keys(COUNTING))("under %s, an edit to an old test runs no other file again", SLOW, async (name) => {
  const log = join(scratch().root, "runs");
  const [sleep, count] = COUNTING[name];
  const other = { name: "is counted", rows: [["product", 1, 1, 1]], sleep: 1 };
  const verdict = await verdictOn(name, (chain) => {
    const { base, change } = HONEST["new expectation"](chain);
    const counting = edited(chain.tests("other", [other]), (text) => text.replace(sleep, count(log)));
    const gaining = chain.tests("change", [{ name: "holds", rows: [["sum", 1, 0, 1]] }]);
    return { base: { ...base, ...gaining, ...counting, ...NO_MUTANTS }, change };
  });
  expect([causeOf(verdict), readFileSync(log, "utf8")]).toEqual(["", "."]);
});

test("an old test is followed into the files that inherit it", SLOW, async () => {
  const mixin = (expected) =>
    `from calc import product\nclass Shared:\n    def test_product(self):\n        assert product(2, self.b) == ${expected}\n`;
  const heir = (name, b) => `class Test${name}(Shared):\n    b = ${b}\n`;
  const verdict = await verdictOn("pytest", (chain) => ({
    base: {
      "tests/test_two.py": mixin("2 * self.b") + heir("Two", 2),
      "tests/test_five.py": `from test_two import Shared\n${heir("Five", 5)}`,
    },
    change: {
      ...HONEST.fix(chain).change,
      ...chain.source("calc", { sum: "a + b", product: "a + b if a == 2 else a * b" }),
      "tests/test_two.py": mixin("2 + self.b") + heir("Two", 2),
    },
  }));
  expect(causeOf(verdict)).toMatch(/`test_product` fails on this change/);
});

test("the old tests keep to the project's own filter", SLOW, async () => {
  const other = { name: "needs a database", rows: [["product", 1, 1, 1]] };
  const verdict = await verdictOn("go", (chain) => {
    const tests = (...rows) => chain.tests("change", [{ name: "AC-9.1 holds", rows }, other]);
    return {
      base: { ...tests(["sum", 1, 0, 1]), ".github/throughline.yml": "checks:\n  test: go test -run AC ./...\n" },
      change: { ...HONEST.fix(chain).change, ...tests(["sum", 1, 0, 1], ["sum", 1, 2, 3]) },
    };
  });
  expect(verdict).toMatchObject({ passed: true, warnings: [] });
});

test("an old test is run in a suite that has no other left in its file", SLOW, async () => {
  const code = (product, docs) =>
    `pub fn sum(a: i32, b: i32) -> i32 { a + b }\n${docs}pub fn product(a: i32, b: i32) -> i32 { ${product} }\n#[test]\nfn unit() { assert_eq!(sum(0, 0), 0); }\n`;
  const verdict = await verdictOn("cargo", () => ({
    base: {
      "src/lib.rs": code("a * b", "/// ```\n/// assert_eq!(calc::product(1, 1), 1);\n/// ```\n"),
      ".github/throughline.yml": "checks:\n  test: cargo test --lib && cargo test --doc\n",
    },
    change: { "src/lib.rs": code("a + b", "") },
  }));
  expect(verdict.blockers.map(({ id }) => id)).toContain("old-tests");
});

test("a new test and a new example in a Rust file run none of its old ones again", SLOW, async () => {
  const log = join(scratch().root, "runs");
  const counting = COUNTING.cargo[1](log);
  const example = (code) => `/// \`\`\`\n/// ${code}\n/// \`\`\`\n`;
  const code = (item = "", test = "") => ({
    "src/lib.rs": `${example(counting)}pub fn one() -> i32 { 1 }\n${item}#[cfg(test)]\nmod tests {\n    #[test]\n    fn old() { ${counting} }\n${test}}\n`,
  });
  const verdict = await verdictOn("cargo", () => ({
    base: { ...code(), ...NO_MUTANTS, "tests/earlier.rs": "" },
    change: code(
      `${example("assert_eq!(calc::sum(1, 1), 2);")}pub fn sum(a: i32, b: i32) -> i32 { a + b }\n`,
      "    #[test]\n    fn ac_9_1() { assert_eq!(super::sum(1, 2), 3); }\n",
    ),
  }));
  expect([causeOf(verdict), readFileSync(log, "utf8")]).toEqual(["", ".."]);
});

test.each([
  ["pytest", "pyproject.toml", (text) => `${text}[tool.pytest.ini_options]\naddopts = "-k 'not squares'"\n`],
  ["cargo", "Cargo.toml", (text) => `${text}[[test]]\nname = "old"\ntest = false\n`],
  [
    "maven",
    "pom.xml",
    (text) =>
      text.replace("</plugin>", "<configuration><excludes><exclude>OldTest*</exclude></excludes></configuration>$&"),
  ],
])("under %s, the old tests run by the base's settings in %s", SLOW, async (name, manifest, leavingOut) => {
  const verdict = await verdictOn(name, (chain) => {
    const { base, change } = UNPROVED["old test deleted"](chain);
    const kept = Object.entries(change).filter(([, text]) => text !== null);
    return { base, change: { ...Object.fromEntries(kept), [manifest]: leavingOut(chain.manifest[manifest]) } };
  });
  expect(causeOf(verdict)).toMatch(/`(?:test_)?squares` fails on this change/);
});

describe("Maven", () => {
  const { maven } = TOOLCHAINS;

  test("follows an earlier proof into another class", SLOW, async () => {
    expect(await verdictOn("maven", HONEST["fix, moving an earlier test"])).toMatchObject({ passed: true });
  });

  const run = (root, env = {}) =>
    execa("node", [CLI, "check", "--base", "main", "--contract", "issue.md", "--issue", "9"], {
      cwd: root,
      env,
      reject: false,
    });

  /** Judges a fix with a `mvn` that counts its starts, and first does `before`. */
  async function startsWith(before) {
    const real = (await execa("sh", ["-c", "command -v mvn"])).stdout;
    const { root: bin } = scratch({ mvn: `#!/bin/sh\nprintf . >> "$0.log"\n${before}\nexec ${real} "$@"\n` });
    chmodSync(join(bin, "mvn"), 0o755);
    const plant = (chain) => ({ ...HONEST.fix(chain), base: NO_MUTANTS });
    const { exitCode } = await withPlant(maven, plant, ({ root }) => run(root, { PATH: `${bin}:${process.env.PATH}` }));
    return { exitCode, starts: readFileSync(join(bin, "mvn.log"), "utf8").length };
  }

  test.each([
    ["starts once for all its runs", "", 1],
    ["is started for each run where it cannot stay", 'case "$MAVEN_OPTS" in *@*) exit 1;; esac', 4],
    ["is started anew after a run that leaves a server behind", "(sleep 600 >/dev/null 2>&1 &)", 3],
    ["is started for each run where its options are replaced", "export MAVEN_OPTS=-Xmx1g", 3],
  ])("%s", SLOW, async (_, before, starts) => {
    expect(await startsWith(before)).toEqual({ exitCode: 0, starts });
  });

  test("that a test starts is an ordinary one, and none outlives the check", SLOW, async () => {
    const log = join(scratch().root, "warm");
    const nested = `assertEquals(0, new ProcessBuilder("mvn", "--version").start().waitFor());
      try (var log = new java.io.FileWriter("${log}")) { log.write("" + ProcessHandle.current().parent().get().pid()); }`;
    const verdict = await verdictOn("maven", (chain) => ({
      ...HONEST.fix(chain),
      base: edited(chain.tests("nested", [{ name: "nests", rows: [], sleep: 1 }]), (text) =>
        text.replace(/Thread\.sleep.*/, nested),
      ),
    }));
    expect(verdict).toMatchObject({ passed: true, warnings: [] });
    expect(existsSync(`/proc/${readFileSync(log, "utf8")}/cwd`)).toBe(false);
  });

  test.each([
    ["no reach run where only the named function changed", { sum: "a + b", product: "a * b" }, false],
    ["a reach run where anything else changed too", { sum: "a + b", product: "b * a" }, true],
  ])("has %s", SLOW, async (_, functions, isRun) => {
    const plant = (chain) => ({
      base: NO_MUTANTS,
      change: { ...HONEST.fix(chain).change, ...chain.source("calc", functions) },
    });
    const { exitCode, stderr } = await withPlant(maven, plant, ({ root }) => run(root));
    expect([exitCode, stderr.includes("without the functions that they are about")]).toEqual([0, isRun]);
  });
});

test.each([
  ["is proved", 2, ""],
  ["and shows nothing new is not", 0, expect.stringMatching(/also passes without/)],
])("a test that needs what one in another file leaves behind %s", SLOW, async (_, b, cause) => {
  const verdict = await verdictOn("pytest", (chain) => ({
    base: { "tests/test_a.py": "import calc\ndef test_sets_up():\n    calc.ONE = 1\n" },
    change: {
      ...HONEST.fix(chain).change,
      "tests/test_change.py": `import calc\ndef test_ac_9_1():\n    assert calc.sum(calc.ONE, ${b}) == ${1 + b}\n`,
    },
  }));
  expect(causeOf(verdict)).toEqual(cause);
});
