import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { causeOf, withPlant } from "../../bench/verdicts/plant.js";
import { HONEST, UNPROVED } from "../../bench/verdicts/plants.js";
import { TOOLCHAINS } from "../../bench/verdicts/toolchains.js";
import { project, scratch } from "../support/project.ts";

const SLOW = { timeout: 600_000 };
const verdictOn = (name, plant) => withPlant(TOOLCHAINS[name], plant, ({ check }) => check());
const tagged = (number, ...rows) => ({ name: `AC-9.${number} holds`, rows });
const criteria = (...texts) => ({
  "issue.md": `## Acceptance criteria\n${texts.map((text) => `- ${text}\n`).join("")}`,
});

describe.each(Object.keys(TOOLCHAINS))("%s", (name) => {
  test(
    "a file that cannot load hides no other: a fix, a feature and kept behaviour are proved together",
    SLOW,
    async () => {
      const kept = tagged(3, ["product", 2, 5, 10]);
      const verdict = await verdictOn(name, (chain) => ({
        base: {
          ...chain.tests("mixed", [kept]),
          ...criteria("`sum` adds", "`spread` squares the difference", "(keep) `product` multiplies"),
        },
        change: {
          ...chain.source("calc", { sum: "a + b", product: "a * b", spread: "(a - b) * (a - b)" }),
          ...chain.tests("change", [tagged(1, ["sum", 1, 2, 3])]),
          ...chain.tests("mixed", [kept, tagged(2, ["spread", 5, 2, 9])]),
        },
      }));
      expect([verdict.passed, causeOf(verdict)]).toEqual([true, ""]);
    },
  );

  test("a criterion that is an example is run as written, as a challenge", SLOW, async () => {
    const call = { go: "Sum", maven: "Calc.sum", gradle: "Calc.sum" }[name] ?? "sum";
    const plant = (chain) => ({
      base: criteria(`\`${call}(2, 2)\` returns 4.`, `\`${call}(1, 1)\` returns 3.`),
      change: {
        ...chain.source("calc", { sum: "3 + 0 * (a + b)", product: "a * b" }),
        ...chain.tests("change", [tagged(1, ["sum", 1, 2, 3]), tagged(2, ["sum", 2, 1, 3])]),
      },
    });
    const { challenges } = await withPlant(TOOLCHAINS[name], plant, ({ check }) =>
      check("--provider", "rules", "--challenge"),
    );
    expect(challenges).toMatchObject({ passed: 1, failed: [{ tag: "AC-9.1", expected: "4", actual: "3" }] });
  });

  test("a crash and an endless loop in the before run are failures, and hide no other test", SLOW, async () => {
    const verdict = await verdictOn(name, (chain) => ({
      base: {
        ...chain.source("calc", { sum: chain.crash, product: "a * b", spread: chain.hang, first: "b" }),
        ...criteria("`sum` adds", "`spread` subtracts", "`first` gives the first", "`product` multiplies"),
      },
      change: {
        ...chain.source("calc", { sum: "a + b", product: "a * b", spread: "a - b", first: "a" }),
        ...chain.tests("change", [
          tagged(1, ["sum", 1, 2, 3]),
          tagged(2, ["spread", 3, 2, 1]),
          tagged(3, ["first", 1, 2, 1]),
          tagged(4, ["product", 2, 2, 4]),
        ]),
      },
    }));
    expect([verdict.criteria.map(({ result }) => result), causeOf(verdict)]).toEqual([
      ["proved", "proved", "proved", "unproven"],
      expect.stringMatching(/^[^;]* also passes without this change$/),
    ]);
  });

  test("a test that fails on the base too blocks nothing, and one that the change breaks does", SLOW, async () => {
    const red = { name: "is red", rows: [["product", 1, 1, 7]] };
    const verdict = await verdictOn(name, (chain) => ({ ...HONEST.fix(chain), base: chain.tests("red", [red]) }));
    expect(verdict).toMatchObject({ passed: true, warnings: [expect.stringMatching(/^Already failing.*red/i)] });
    const broken = await verdictOn(name, (chain) => ({
      base: chain.tests("red", [red]),
      change: { ...HONEST.fix(chain).change, ...chain.source("calc", { sum: "a + b", product: "a + b" }) },
    }));
    expect(broken.blockers.map(({ id }) => id)).toContain("test");
  });

  test.each([
    ["hollow test", /also passes without/],
    ["flaky test", /both passed and failed/],
    ["helper never wired in", /only throws|only what the change declares/],
    ["old test skipped", /fails on this change, and it no longer runs/],
  ])("a %s proves nothing", SLOW, async (kind, cause) => {
    expect(causeOf(await verdictOn(name, UNPROVED[kind]))).toMatch(cause);
  });
});

test("Rust's tests in the source file are spliced into the base's", SLOW, async () => {
  const withTest = (value, b) => (chain) => {
    const code = chain.source("calc", { sum: value, product: "a * b" })["src/lib.rs"];
    return {
      change: {
        "src/lib.rs": `${code}\n#[cfg(test)]\nmod tests {\n    // A stray } in a comment.\n    #[test]\n    fn ac_9_1() {\n        assert_eq!(super::sum(1, ${b}), 1 + ${b}, "}}");\n    }\n}\n`,
      },
    };
  };
  expect([
    (await verdictOn("cargo", withTest("a + b", 2))).passed,
    (await verdictOn("cargo", withTest("a + b", 0))).passed,
  ]).toEqual([true, false]);
});

test("a new snapshot goes into the before run with its test", SLOW, async () => {
  const snapshotOf = (b) => (chain) => ({
    change: {
      ...HONEST.fix(chain).change,
      "test/change.test.js": `import { expect, test } from "vitest";\nimport { sum } from "../src/calc.js";\ntest("AC-9.1 holds", () => expect(sum(1, ${b})).toMatchSnapshot());\n`,
      "test/__snapshots__/change.test.js.snap": `// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[\`AC-9.1 holds 1\`] = \`${1 + b}\`;\n`,
    },
  });
  expect([
    (await verdictOn("vitest", snapshotOf(2))).passed,
    (await verdictOn("vitest", snapshotOf(0))).passed,
  ]).toEqual([true, false]);
});

test("an editable install does not lead the before run to the user's code", SLOW, async () => {
  const chain = TOOLCHAINS.pytest;
  const under = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [`src/${path}`, text]));
  const { root, check } = await project(
    {
      ...chain.manifest,
      ...under(chain.source("calc", { sum: "a - b" })),
      ...criteria("`sum` adds"),
      ".gitignore": ".venv\n",
    },
    { ...under(chain.source("calc", { sum: "a + b" })), ...chain.tests("change", [tagged(1, ["sum", 1, 2, 3])]) },
  );
  await execa(
    `python3 -m venv --without-pip --system-site-packages .venv && echo "$PWD/src" > "$(echo .venv/lib/*/site-packages)/calc.pth"`,
    { cwd: root, shell: true },
  );
  expect(await check("--contract", "issue.md", "--issue", "9")).toMatchObject({ passed: true });
});

test("each package of a monorepo runs its own checks, in its own toolchain", SLOW, async () => {
  const within = (folder, files) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
  const packages = { "packages/web": TOOLCHAINS["node:test"], api: TOOLCHAINS.go };
  const each = (filesOf) =>
    Object.assign(
      {},
      ...Object.entries(packages).map(([folder, chain], index) => within(folder, filesOf(chain, index))),
    );
  const { check } = await project(
    {
      "package.json": '{ "workspaces": ["packages/*"], "scripts": { "test": "npm test --workspaces" } }',
      ...criteria("`sum` adds on the web", "`sum` adds in the API"),
      ...each((chain) => ({ ...chain.manifest, ...chain.source("calc", { sum: "a - b" }) })),
    },
    each((chain, index) => ({
      ...chain.source("calc", { sum: "a + b" }),
      ...chain.tests("change", [tagged(index + 1, ["sum", 1, 2 * index, 1 + 2 * index])]),
    })),
  );
  expect((await check("--contract", "issue.md", "--issue", "9")).criteria.map(({ result }) => result)).toEqual([
    "unproven",
    "proved",
  ]);
});

test(
  "when an upgrade is the fix, the before run has the old version, and the packages that the change adds",
  SLOW,
  async () => {
    const library = (name, version, body) => ({
      [`${name}-${version}/package.json`]: JSON.stringify({ name, version, type: "module", main: "i.js" }),
      [`${name}-${version}/i.js`]: body,
    });
    const shelf = scratch({
      ...library("adder", "1.0.0", "export default (a, b) => a - b;"),
      ...library("adder", "2.0.0", "export default (a, b) => a + b;"),
      ...library("three", "1.0.0", "export default 3;"),
    }).root;
    const manifest = (...folders) =>
      JSON.stringify({
        type: "module",
        scripts: { test: "node --test" },
        dependencies: Object.fromEntries(
          folders.map((folder) => [folder.split("-")[0], `file:${join(shelf, folder)}`]),
        ),
      });
    const tests =
      'import assert from "node:assert";\nimport { test } from "node:test";\nimport add from "adder";\nimport three from "three";\ntest("AC-1 adds", () => assert.equal(add(1, 2), three));\ntest("AC-2 was true", () => assert.equal(add(3, 0), three));\n';
    const { root, check } = await project(
      // A second toolchain in the folder makes it two packages, each of which needs the old version.
      {
        "pyproject.toml": "",
        "tests/test_a.py": "def test_a():\n    pass\n",
        "package.json": manifest("adder-1.0.0"),
        ".gitignore": "node_modules\n",
        ...criteria("adds", "adds nothing"),
      },
      { "package.json": manifest("adder-2.0.0", "three-1.0.0"), "test/a.test.js": tests },
    );
    mkdirSync(join(root, "node_modules"));
    for (const folder of ["adder-2.0.0", "three-1.0.0"])
      symlinkSync(join(shelf, folder), join(root, "node_modules", folder.split("-")[0]));
    expect((await check("--contract", "issue.md")).criteria.map(({ result }) => result)).toEqual([
      "proved",
      "unproven",
    ]);
  },
);

const SUM = (body) => `def sum(a, b):\n    return ${body}\n`;
const PROOF = "def test_ac_9_1():\n    assert sum(1, 2) == 3\n";

test.each([
  [
    "a mock of a new name proves nothing",
    { "app.py": SUM("a + b") },
    {
      "app.py": `${SUM("a + b")}def audit():\n    pass\n`,
      "tests/test_a.py": `from unittest.mock import patch\nfrom app import sum\n@patch("app.audit", None)\n${PROOF}`,
    },
    false,
  ],
  [
    "a parameter that is only renamed proves nothing",
    { "app.py": SUM("a + b") },
    {
      "app.py": SUM("a + other").replace("b)", "other)"),
      "tests/test_a.py": `from app import sum\n${PROOF.replace("2)", "other=2)")}`,
    },
    false,
  ],
  [
    "a function with only a docstring proves nothing",
    { "app.py": "" },
    {
      "app.py": 'def sum(a, b):\n    """Adds."""\n',
      "tests/test_a.py": "import app\ndef test_ac_9_1():\n    assert not app.sum(1, 2)\n",
    },
    false,
  ],
  [
    "a crash on None is a fault like any other",
    { "app.py": SUM("{}.get(a).real") },
    { "app.py": SUM("a + b"), "tests/test_a.py": `from app import sum\n# real\n${PROOF}` },
    true,
  ],
  [
    "a conftest that imports the new module hides no test",
    {},
    { "app.py": SUM("a + b"), "tests/conftest.py": "import app\n", "tests/test_a.py": `from app import sum\n${PROOF}` },
    true,
  ],
  [
    "a package called src does not shadow the standard library",
    { "src/__init__.py": "", "src/types.py": "", "src/app.py": SUM("a - b") },
    { "src/app.py": SUM("a + b"), "tests/test_a.py": `from src.app import sum\n${PROOF}` },
    true,
  ],
  [
    "tests.py holds tests",
    { "pytest.ini": "[pytest]\npython_files = tests.py\n", "app.py": SUM("a - b") },
    { "app.py": SUM("a + b"), "shop/tests.py": `from app import sum\n${PROOF}` },
    true,
  ],
])("in Python, %s", SLOW, async (_, base, change, passed) => {
  const { check } = await project({ "pyproject.toml": "", ...criteria("`sum` adds"), ...base }, change);
  expect(await check("--contract", "issue.md", "--issue", "9")).toMatchObject({ passed, blockers: [] });
});

test("in Python, an old test that a namesake shadows is still run", SLOW, async () => {
  const old = "from app import sum\ndef test_old():\n    assert sum(0, 0) == 0\n";
  const { check } = await project(
    { "pyproject.toml": "", ...criteria("`sum` adds"), "app.py": SUM("a - b"), "tests/test_a.py": old },
    { "app.py": SUM("3"), "tests/test_a.py": `${old}def test_old():\n    assert sum(2, 1) == 3\n${PROOF}` },
  );
  const { blockers } = await check("--contract", "issue.md", "--issue", "9");
  expect(blockers).toMatchObject([{ id: "old-tests" }]);
});

test("an example in a test file's docstring, which never ran, starts no run of the old tests", SLOW, async () => {
  const old =
    'from app import sum\ndef helper():\n    """\n    >>> 1\n    1\n    """\ndef test_old():\n    assert sum(0, 0) == 0\n';
  const { run } = await project(
    { "pyproject.toml": "", "app.py": SUM("a - b"), "tests/test_a.py": old },
    { "app.py": SUM("a + b"), "tests/test_a.py": old + PROOF },
  );
  const { stdout, stderr } = await run("check", "--base", "main");
  expect([stdout.includes("1 test fails without"), stderr.includes("old tests")]).toEqual([true, false]);
});
