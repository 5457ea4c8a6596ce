import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { oneLegOf } from "../../src/hosts/setup/matrix.ts";
import { project } from "../support/project.ts";

const NODE = {
  "package.json": '{ "scripts": { "lint": "eslint .", "build": "tsc", "test": "jest", "ci": "npm test" } }',
};
const PYTHON = { "tests/test_a.py": "def test_a(): pass" };
const ci = (text) => ({ ".github/workflows/ci.yml": text.replace(/<(.*?)>/g, "$${{ $1 }}") });

async function jobFor(files) {
  const { root, run } = await project(files);
  const { stdout } = await run("init", "--app", "--action", "example/throughline@v1");
  const job = parse(readFileSync(join(root, ".github/workflows/throughline-checks.yml"), "utf8")).jobs.checks;
  const setUp = job.steps.slice(1, -2);
  return { ...job, stdout, setUp, lines: setUp.map(({ run, uses }) => run ?? uses.split("@")[0]) };
}

test("the set-up is that of the job that runs the tests, with one leg of its matrix and no secret", async () => {
  const job = await jobFor({
    ...NODE,
    ...ci(`on: [push, pull_request]
env: { TZ: UTC, NPM_TOKEN: "<secrets.NPM>" }
jobs:
  legacy: { runs-on: ubuntu-latest, steps: [{ run: npx jest }] }
  style: { runs-on: ubuntu-latest, steps: [{ run: npm run lint }] }
  test:
    runs-on: <matrix.os>
    strategy: { matrix: { os: [windows-latest, ubuntu-latest], node: [20, 22, 9, latest] } }
    services: { db: { image: postgres } }
    steps:
      - { uses: actions/checkout@v4, with: { submodules: true, token: "<secrets.PAT>" } }
      - { uses: actions/setup-node@v4, with: { node-version: "<matrix.node>", token: "<secrets.PAT>" } }
      - { uses: docker/login-action@v3, with: { username: me, password: "<secrets.KEY>" } }
      - run: login <secrets.KEY>
      - run: npm run lint
      - run: |
          npm ci
          npm test
        env: { DATABASE: db }
      - uses: codecov/codecov-action@v4
`),
  });
  expect(job).toMatchObject({
    stdout: expect.stringContaining("taken from .github/workflows/ci.yml, job test"),
    strategy: { matrix: { include: [{ os: "ubuntu-latest", node: 22 }] } },
    services: { db: { image: "postgres" } },
    lines: ["actions/setup-node", "npm ci"],
  });
  expect([job.env, job.steps.at(-2).env, job.steps[0].with]).toEqual([
    { TZ: "UTC" },
    { DATABASE: "db" },
    { "fetch-depth": 2, "persist-credentials": false, submodules: true },
  ]);
  expect(JSON.stringify(job.steps)).not.toContain("secrets");
});

test.each([
  ["npm audit; npm run build; npm test", []],
  [
    "npm run build; node dist/migrate.js <github.sha>; login <secrets.KEY>; npm test",
    ["npm run build", expect.stringMatching(/migrate.js \$\{\{ github.sha/)],
  ],
])("of `%s`, what is kept may fail", async (script, lines) => {
  const job = await jobFor({
    ...NODE,
    ...ci(`on: pull_request\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: ${script}`),
  });
  expect([job.lines, job.setUp.every((step) => step["continue-on-error"])]).toEqual([lines, true]);
});

test("a job that needs another's artifact is passed over for detection", async () => {
  const steps = "[{ uses: actions/download-artifact@v4 }, { run: npm test }]";
  const job = await jobFor({
    ...NODE,
    ...ci(`on: pull_request\njobs: { test: { runs-on: ubuntu-latest, steps: ${steps} } }`),
  });
  expect(job.lines).toEqual(["actions/setup-node", "npm install --no-package-lock"]);
});

test("where tox installs for itself, what it would install is added", async () => {
  const steps = "[{ uses: actions/setup-python@v5 }, { run: pip install tox }, { run: tox -e py }]";
  const { lines } = await jobFor({
    ...PYTHON,
    "setup.py": "",
    "tox.ini": "[testenv]\nextras = fast\ndeps =\n  -r req.txt\n  old: six<1\n  freezegun>=1\n",
    ...ci(`on: pull_request\njobs: { test: { runs-on: ubuntu-latest, steps: ${steps} } }`),
  });
  expect(lines).toEqual([
    "actions/setup-python",
    "pip install tox",
    "python3 -m pip install pytest -r req.txt 'freezegun>=1' -e '.[fast]'",
  ]);
});

test.each([
  [
    { ...NODE, "pnpm-lock.yaml": "lockfileVersion: '6.0'\n" },
    "npm install --global pnpm@8 && pnpm install --frozen-lockfile",
  ],
  [{ ...NODE, "yarn.lock": "" }, "corepack enable && yarn install"],
  [{ ...PYTHON, "pyproject.toml": "[project.optional-dependencies]\ndocs = []\ntests = []\n" }, "-e '.[tests]'"],
  [{ ...PYTHON, "pyproject.toml": "[project]\n[dependency-groups]\ndev = []\n" }, "--group dev -e ."],
  [
    { ...PYTHON, "pyproject.toml": "[dependency-groups]\ntest = []\n", "uv.lock": "" },
    "uv sync --all-packages --group test",
  ],
  [
    { ...PYTHON, "pyproject.toml": "[tool.poetry.group.test]\n", "poetry.lock": "" },
    "poetry install --all-extras --with test",
  ],
  [
    { ...PYTHON, "setup.py": "", "requirements/test.txt": "", "requirements/docs.txt": "" },
    "pytest -r requirements/test.txt -e .",
  ],
])("with no CI, %j is installed by %s", async (files, line) => {
  expect((await jobFor(files)).lines.at(-1)).toContain(line);
});

test("with no CI, submodules are checked out and Go is the root module's", async () => {
  const { steps } = await jobFor({ ".gitmodules": "", "a/go.mod": "", "a/a_test.go": "", "go.mod": "" });
  expect(steps.slice(0, -2)).toMatchObject([
    { with: { submodules: "recursive" } },
    { with: { "go-version-file": "go.mod" } },
  ]);
});

test.each([
  [{ python: ["3.9", "3.12", "3.14-dev", "pypy3.10"] }, { python: "3.12" }],
  [
    {
      rust: ["1.60", "nightly", "stable"],
      include: [
        { rust: "stable", fuzz: 1 },
        { rust: "beta", b: 1 },
      ],
    },
    { rust: "stable", fuzz: 1 },
  ],
  [{ java: [17, 21], exclude: [{ java: 21 }] }, { java: 17 }],
  [{ include: [{ os: "macos-14" }, { os: "ubuntu-22.04" }] }, { os: "ubuntu-22.04" }],
  [{ node: "computed" }, undefined],
])("of the matrix %j, the leg is %j", (matrix, leg) => {
  expect(oneLegOf(matrix)).toEqual(leg);
});
