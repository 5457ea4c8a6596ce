import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";

const SHARED = ["core", "thread", "config", "spec", "evidence", "ecosystems", "code"];
const STAGES = globSync("src/stages/*", { onlyDirectories: true }).map((path) => path.slice("src/".length, -1));

const MAY_IMPORT = {
  core: [],
  thread: ["core"],
  config: ["core"],
  spec: ["core", "thread"],
  evidence: ["core"],
  ecosystems: ["core", "config", "evidence"],
  code: ["core", "thread", "ecosystems"],
  ...Object.fromEntries(STAGES.map((stage) => [stage, SHARED])),
  model: SHARED,
  runner: SHARED,
  github: SHARED,
  reconcile: [...SHARED, ...STAGES, "model", "github"],
  sandbox: [],
  hosts: [...SHARED, ...STAGES, "model", "runner", "github", "reconcile", "sandbox"],
  "cli.ts": ["hosts"],
};

const partOf = (path) => /^src\/(stages\/[^/]+|[^/]+)/.exec(path)[1];

const imports = globSync("src/**/*.ts").flatMap((file) =>
  Array.from(readFileSync(file, "utf8").matchAll(/(?:^import |\bfrom |\bimport\()"([^"]+)"/gm), ([, target]) => ({
    file,
    part: partOf(file),
    target: target.startsWith(".") ? posix.join(posix.dirname(file), target) : target,
  })),
);
const internal = imports.filter(({ target }) => target.startsWith("src/"));

test("each part imports only the parts below it", () => {
  expect(internal.length).toBeGreaterThan(100);
  expect(internal.filter(({ part, target }) => ![part, ...MAY_IMPORT[part]].includes(partOf(target)))).toEqual([]);
});

test.each([
  ["Octokit", /^@octokit\/rest/, ["github"]],
  ["Probot", /^probot/, ["hosts"]],
  ["a model's SDK", /^(?:@anthropic-ai|openai)/, ["model"]],
  [
    "files, processes and sockets",
    /^(?:node:(?:fs|child_process|http|net)|execa)/,
    ["ecosystems", "model", "runner", "sandbox", "hosts"],
  ],
])("%s is used only where it belongs", (_, library, parts) => {
  const users = imports.filter(({ target }) => library.test(target));
  expect(users).not.toEqual([]);
  expect(users.filter(({ part }) => !parts.includes(part))).toEqual([]);
});

const targetsOf = (file) => internal.filter((entry) => entry.file === file).map(({ target }) => target);

test("no file imports itself by way of others, not even for a type", () => {
  const [finished, cycles] = [new Set(), []];
  const visit = (file, trail) => {
    if (trail.includes(file)) return void cycles.push([...trail.slice(trail.indexOf(file)), file].join(" → "));
    if (finished.has(file)) return;
    for (const target of targetsOf(file)) visit(target, [...trail, file]);
    finished.add(file);
  };
  for (const { file } of internal) visit(file, []);
  expect(cycles).toEqual([]);
});

test("no decision can reach GitHub, and only `apply` writes to it in a pass", () => {
  const reached = new Set(["src/reconcile/decide.ts", "src/reconcile/commands/index.ts"]);
  for (const file of reached) for (const target of targetsOf(file)) reached.add(target);
  expect([...reached]).toContain("src/reconcile/goal/building.ts");
  expect([...reached].filter((file) => partOf(file) === "github")).toEqual([]);

  const writers = globSync("src/reconcile/**/*.ts").filter((file) =>
    /^import \{[^}]*\b(?:write|ensure|delete|dispatch)[A-Z][^}]*\} from "[./]*github\//m.test(
      readFileSync(file, "utf8"),
    ),
  );
  expect(writers.sort()).toEqual(["src/reconcile/apply.ts", "src/reconcile/merge-group.ts"]);
});
