import { symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { git } from "../../src/sandbox/git.ts";
import { CLI, project, scratch } from "../support/project.ts";

const SLOW = { timeout: 300_000 };
const tool = (path) => resolve("test/full/node_modules", path);

/** A repository that is installed at the base and committed, then changed and installed again, as a person would. */
async function installed({ base, change, install, program }) {
  const home = scratch().root;
  if (program) symlinkSync(tool(program), join(home, install.split(" ")[0]));
  const env = {
    PATH: home + delimiter + process.env.PATH,
    CI: "",
    YARN_ENABLE_IMMUTABLE_INSTALLS: "false",
    POETRY_VIRTUALENVS_PATH: join(home, "environments"),
  };
  const { root, write } = await project({
    ...base,
    ".gitignore": "node_modules\n.pnp.*\n.yarn\n.venv\n*.egg-info\nbuild\n",
  });
  const shell = (command) => execa(command, { cwd: root, shell: true, env });
  await shell(install);
  await git(root, ["add", "--all"]);
  await git(root, ["commit", "--quiet", "--allow-empty", "-m", "Lock"]);
  write(change);
  await shell(install);
  const { stdout } = await execa("node", [CLI, "check", "--base", "main", "--json"], { cwd: root, env, reject: false });
  return { verdict: JSON.parse(stdout), shell };
}

describe.each([
  ["npm", { install: "npm install" }, "*"],
  [
    "pnpm",
    { install: "pnpm install --no-frozen-lockfile", program: "pnpm/bin/pnpm.cjs" },
    "workspace:*",
    { "pnpm-workspace.yaml": "packages: [packages/*]" },
  ],
  ["Yarn 1", { install: "yarn install", program: "yarn/bin/yarn.js" }, "*"],
  ["Yarn 4", { install: "yarn install", program: "@yarnpkg/cli-dist/bin/yarn.js" }, "workspace:*", { "yarn.lock": "" }],
])("a workspace under %s", (_, manager, range, files = {}) => {
  const library = (version) => JSON.stringify({ name: "lib", version: "1.0.0", dependencies: { ms: version } });
  const app = (more) =>
    JSON.stringify({
      name: "app",
      version: "1.0.0",
      scripts: { test: "tape test/a.js" },
      dependencies: { lib: range, tape: "5.9.0", ...more },
    });
  const tests = (body) => ({
    "packages/app/test/a.js": `const test = require("tape");\nconst lib = require("lib");\n${body}\n`,
  });
  const base = {
    ...files,
    "package.json": '{ "private": true, "workspaces": ["packages/*"] }',
    "packages/lib/package.json": library("2.0.0"),
    "packages/lib/index.js": 'exports.parse = require("ms");\nexports.sum = (a, b) => a - b;\n',
    "packages/app/package.json": app(),
    ...tests('test("old", async () => {});'),
  };

  test("proves a fix in one member by a test in another", SLOW, async () => {
    const change = {
      "packages/lib/index.js": "exports.sum = (a, b) => a + b;\n",
      ...tests('test("adds", async (t) => t.is(lib.sum(1, 2), 3));'),
    };
    expect((await installed({ ...manager, base, change })).verdict).toMatchObject({
      passed: true,
      tests: { redToGreen: ["adds"] },
    });
  });

  test("gives the before run the base's versions, and the packages that the change adds", SLOW, async () => {
    const change = {
      "packages/lib/package.json": library("2.1.3"),
      "packages/app/package.json": app({ "is-number": "7.0.0" }),
      ...tests(
        'test("weeks", async (t) => t.is(lib.parse("1w"), 604800000));\ntest("was true", async (t) => t.is(require("is-number")(lib.parse("1s")), true));',
      ),
    };
    const { verdict, shell } = await installed({ ...manager, base, change });
    expect(verdict).toMatchObject({ passed: true, tests: { redToGreen: ["weeks"] } });
    expect((await shell(`cd packages/app && ${manager.install.split(" ")[0]} test`)).exitCode).toBe(0);
  });
});

describe.each([
  ["pip", "python3 -m venv .venv && .venv/bin/pip install --quiet --no-compile -e ."],
  ["uv", "uv sync --quiet --python python3"],
  ["Poetry", "poetry lock --quiet && poetry install --quiet"],
])("an editable install under %s", (_, install) => {
  const manifest = (...dependencies) => ({
    "pyproject.toml": `[project]
name = "shop"
version = "1"
requires-python = ">=3.9"
dependencies = ${JSON.stringify(dependencies)}
[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"
[tool.setuptools.packages.find]
where = ["lib"]
[tool.poetry]
packages = [{ include = "shop", from = "lib" }]
`,
  });
  const source = (sum) => ({ "lib/shop/__init__.py": `import six\nVERSION = six.__version__\nSUM = ${sum}\n` });
  const tests = (...assertions) => ({
    "tests/test_a.py": `import unittest, shop\nclass A(unittest.TestCase):\n${assertions.map(([name, line]) => `    def test_${name}(self):\n        ${line}\n`).join("")}`,
  });

  test(
    "leads to the copy's code, and the before run has the base's versions and what the change adds",
    SLOW,
    async () => {
      const { verdict } = await installed({
        install,
        base: { ...manifest("six==1.15.0"), ...source(1), ...tests(["old", "pass"]) },
        change: {
          ...manifest("six==1.16.0", "idna==3.10"),
          ...source(3),
          ...tests(
            ["sum", "assert shop.SUM == 3"],
            ["upgrade", "assert shop.VERSION == '1.16.0'"],
            ["was_true", "import idna"],
          ),
        },
      });
      expect(verdict).toMatchObject({
        passed: true,
        tests: { redToGreen: ["test_a › A › test_sum", "test_a › A › test_upgrade"] },
      });
    },
  );
});
