import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";

const SHARED = ["core", "thread", "config", "spec", "evidence", "ecosystems"];
const STAGES = globSync("src/stages/*", { onlyDirectories: true }).map((path) => path.slice("src/".length, -1));

const MAY_IMPORT = {
  core: [],
  thread: ["core"],
  config: ["core"],
  spec: ["core", "thread"],
  evidence: ["core"],
  ecosystems: ["core", "config", "evidence"],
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

test("each part imports only the parts below it", () => {
  const internal = imports.filter(({ target }) => target.startsWith("src/"));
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

test("no file imports itself by way of others", () => {
  const finished = new Set();
  const visit = (file, trail) => {
    expect(trail, `${trail.join(" → ")} → ${file}`).not.toContain(file);
    if (finished.has(file)) return;
    for (const { target } of valueImports.filter((entry) => entry.file === file)) visit(target, [...trail, file]);
    finished.add(file);
  };
  const isTypeOnly = ({ file, target }) =>
    new RegExp(`import type \\{[^}]*\\} from "[./\\w-]*/${posix.basename(target)}"`).test(readFileSync(file, "utf8"));
  const valueImports = imports.filter((entry) => entry.target.startsWith("src/") && !isTypeOnly(entry));
  for (const { file } of valueImports) visit(file, []);
});
