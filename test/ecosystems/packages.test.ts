import { expect, test } from "vitest";
import { readConfig } from "../../src/config/read.ts";
import { packagesOf } from "../../src/ecosystems/packages.ts";
import { textOf } from "../../src/ecosystems/script.ts";
import { memoryRepo } from "../support/memory-repo.ts";
import { scratch } from "../support/project.ts";

async function packagesIn(files, config = "", atBase = {}) {
  const project = {
    root: scratch(files).root,
    repo: memoryRepo(files),
    base: memoryRepo({ ...files, ...atBase }),
    paths: Object.keys(files),
    edited: [],
  };
  return packagesOf(project, readConfig(config).value.checks);
}

/** Each step as `[runner] folder: wrappers command`. */
async function stepsIn(files, config) {
  return (await packagesIn(files, config)).flatMap(({ steps }) =>
    steps.map(({ command, suite, wrappers = [] }) =>
      [
        suite && `[${[suite.runner.name, suite.standing].filter(Boolean).join(" ")}]`,
        command.folder !== "." && `${command.folder}:`,
        ...wrappers,
        ...(suite ? [...command.assignments, suite.program.trim(), textOf(suite.args)] : [command.text]),
      ]
        .filter(Boolean)
        .join(" "),
    ),
  );
}

const npm = (scripts, more = {}) => JSON.stringify({ scripts, ...more });

test.each([
  [{ test: "tsc && jest --coverage && tsd" }, ["tsc", "[jest] jest --coverage", "tsd"]],
  [
    { test: "npm run unit -- --slow 5", unit: "mocha", preunit: "node gen.js" },
    ["node gen.js", "[mocha] mocha --slow 5"],
  ],
  [{ lint: "xo", test: "npm run lint && ava" }, ["xo", "[ava] ava"]],
  [{ test: "run-s test:**", "test:a": "uvu", "test:b:c": "tap" }, ["[uvu] uvu", "[tap] tap"]],
  [{ test: "run-s test:*", "test:a": "uvu", "test:b": "yarn tap", "test:b:c": "no" }, ["[uvu] uvu", "[tap] tap"]],
  [{ test: "c8 --100 pnpm unit", unit: "tape 'test/*.js' | tap-spec" }, ["[tape] c8 --100 tape 'test/*.js'"]],
  [{ test: 'cross-env TZ="a b" nyc mocha' }, ['[mocha] TZ="a b" nyc mocha']],
  [
    { test: "node --no-warnings node_modules/jest/bin/jest.js" },
    ["[jest] node --no-warnings node_modules/jest/bin/jest.js"],
  ],
  [
    { test: "rimraf jest && (cd e2e && npx vitest) && node --test" },
    ["rimraf jest", "[vitest] e2e: npx vitest", "[node:test] node --test"],
  ],
  [{ test: 'concurrently "npm:unit" "npm run types"', unit: "jest", types: "tsd" }, ["[jest] jest", "tsd"]],
  [{ prepare: "tsc", test: "ava" }, ["tsc", "[ava] ava"]],
  [{ prepare: "husky", test: "ava" }, ["[ava] ava"]],
  [{ test: "npm test" }, ["[the test command guess] npm test"]],
  [{ test: 'echo "Error: no test specified" && exit 1' }, []],
])("the scripts %j are split and followed", async (scripts, steps) => {
  expect(await stepsIn({ "package.json": npm(scripts) })).toEqual(steps);
});

test("a tool of the project's own is tried with the runner that it depends on, and failing that the runner alone", async () => {
  const files = {
    "package.json": npm({ test: "eslint . && node tools/go.js" }, { devDependencies: { jest: "1" } }),
    "test/a.js": "",
  };
  expect(await stepsIn(files)).toEqual(["eslint .", "[jest guess] node tools/go.js", "[jest fallback] jest"]);
});

test.each([
  "npm test --workspaces",
  "pnpm -r test",
  "pnpm --filter '@shop/*' run test",
  "yarn workspaces foreach -A run test",
  "turbo run test",
  "lerna run test --stream",
  "nx run-many -t test",
  undefined,
])("in a workspace, %s runs each member's tests, after those that it depends on", async (script) => {
  const files = {
    "package.json": npm({ test: script }, { workspaces: ["packages/*", "!packages/old"] }),
    "packages/app/package.json": npm({ test: "jest" }, { name: "@shop/app", dependencies: { "@shop/lib": "*" } }),
    "packages/lib/package.json": npm({ test: "mocha" }, { name: "@shop/lib" }),
    "packages/old/package.json": npm({ test: "ava" }, { name: "@shop/old" }),
  };
  expect(await stepsIn(files)).toEqual(["[mocha] packages/lib: mocha", "[jest] packages/app: jest"]);
});

const UNITTEST = { "setup.py": "", "tests/test_a.py": "import unittest\n" };

test.each([
  [{ "pyproject.toml": "", "tests/test_a.py": "def test_a(): pass" }, "python3 -m pytest"],
  [{ "pyproject.toml": "", "uv.lock": "", "test_a.py": "" }, "uv run python -m pytest"],
  [UNITTEST, "python3 -m unittest discover -s tests"],
  [{ ...UNITTEST, "requirements-dev.txt": "pytest" }, "python3 -m pytest"],
  [{ ...UNITTEST, "manage.py": "", "pyproject.toml": "a = 1 # pytest" }, "python3 manage.py test"],
  [{ ...UNITTEST, "runtests.py": "" }, "python3 runtests.py"],
  [
    {
      ...UNITTEST,
      "tox.ini":
        "[testenv]\ncommands =\n  {envpython} -m pytest --cov tests \\\n    -n auto --doctest-modules {posargs:tests}\n",
    },
    "python3 -m pytest --doctest-modules tests",
  ],
  [
    {
      ...UNITTEST,
      "tox.ini":
        "[testenv]\nsetenv = DJANGO_SETTINGS_MODULE = tests.settings\ncommands = coverage run -m django test -v2",
    },
    "DJANGO_SETTINGS_MODULE=tests.settings python3 -m django test",
  ],
  [{ "setup.py": "", "a.py": "", Makefile: "test:\n\t@python -m doctest a.py\n" }, "python3 -m doctest a.py"],
  [
    {
      ...UNITTEST,
      "api/test_b.py": "",
      Makefile: "test:\n\tuv pip install pytest setup.py\n\tpytest tests -m a\n\tpytest api\n",
    },
    "python3 -m pytest tests api",
  ],
  [{ ...UNITTEST, "run.sh": "", "tox.ini": "[testenv]\ncommands = ./run.sh test {posargs}" }, "./run.sh test"],
  [
    { ...UNITTEST, "shop/a.py": "", "tox.ini": "[testenv]\ncommands = pytest {envsitepackagesdir}/shop tests" },
    "python3 -m pytest ./shop tests",
  ],
  [
    {
      "src/shop/tests.py": "",
      "pyproject.toml":
        '[tool.hatch.envs.default]\nenv-vars.PYTHONPATH = "site"\nscripts.test = "python -m django test {args:shop}"',
    },
    'PYTHONPATH=site:"$PYTHONPATH" python3 -m django test shop',
  ],
  [{ "go.mod": "", "_old/go.mod": "", "_old/a_test.go": "", "tools/go.mod": "" }, "go test ./..."],
  [{ "Cargo.toml": "", "cli/Cargo.toml": "" }, "cargo test --workspace"],
  [{ "pom.xml": "", mvnw: "", "core/pom.xml": "" }, "./mvnw test"],
  [{ "settings.gradle.kts": "", gradlew: "" }, "./gradlew test"],
  [{ "package.json": npm({ test: "jest" }), "pnpm-lock.yaml": "" }, "pnpm test"],
])("%j is tested by %s", async (files, command) => {
  expect((await packagesIn(files)).map(({ commands }) => commands.test)).toEqual([command]);
});

test("a configured command is split too, unless it names its own reports", async () => {
  expect(await stepsIn({}, "checks:\n  test: cd api && uv run pytest -x; go test ./...")).toEqual([
    "[pytest] api: uv run pytest -x",
    "[go test] api: go test ./...",
  ]);
  expect(await stepsIn({}, "checks:\n  test: { run: a && jest, reports: r.xml }")).toEqual([
    "[the test command] a && jest",
  ]);
});

test("a change cannot take tests out of a detected command through its Makefile", async () => {
  const files = { ...UNITTEST, Makefile: "test:\n\tpytest --deselect tests/test_a.py\n" };
  expect(await packagesIn(files, "", { Makefile: "test:\n\tpytest\n" })).toMatchObject([
    { commands: { test: "python3 -m pytest" } },
  ]);
});

test.each([
  ["jest --bail 1 --watchAll false src", "src --ci"],
  ["vitest watch --mode dev", "--bail=0 --mode dev"],
])("of %s, only the flags that would stop a report go", async (script, kept) => {
  const [{ steps }] = await packagesIn({ "package.json": npm({ test: script }) });
  const { runner, args } = steps[0].suite;
  const line = textOf(runner.invoke({ args, report: "r", reporters: "." }).args);
  expect([line.includes(kept), /watch|\b1\b|false/.test(line)]).toEqual([true, false]);
});
