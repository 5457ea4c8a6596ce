import { posix } from "node:path";
import type { Config } from "../config/schema.ts";
import type { Repo } from "../core/repo.ts";
import { readManifest } from "./manifest.ts";
import { runnerOf } from "./runners/index.ts";
import type { Runner } from "./runners/runner.ts";

export type Toolchain = "node" | "python" | "go" | "rust" | "maven";

export type TestCommand = {
  readonly run: string;
  /** What `run` comes to, once a script's name is replaced by its text. */
  readonly line: string;
  readonly runner: Runner | undefined;
  readonly reports: readonly string[];
};

/** A folder with checks of its own. Most repositories are one package, at `.`. */
export type Package = {
  readonly path: string;
  readonly toolchain?: Toolchain;
  readonly lint?: string;
  readonly build?: string;
  readonly test?: TestCommand;
};

type Commands = Pick<Config["checks"], "lint" | "build" | "test">;

const MANIFESTS: readonly [Toolchain, RegExp][] = [
  ["go", /^go\.mod$/],
  ["rust", /^Cargo\.toml$/],
  ["maven", /^pom\.xml$/],
  ["python", /^(?:pyproject\.toml|setup\.(?:py|cfg)|pytest\.ini|conftest\.py|requirements[\w-]*\.txt)$/],
  ["node", /^package\.json$/],
];
const NOT_A_PACKAGE =
  /(?:^|\/)(?:tests?|fixtures?|testdata|examples?|samples?|demos?|docs?|bench\w*|vendor|third_party|node_modules|\.[^/]+)\//;

/** The packages that the config lists, or else those that manifests show. Any command that is not given is detected. */
export async function packagesOf(repo: Repo, checks: Config["checks"]): Promise<Package[]> {
  const found = await manifestsIn(repo);
  const configured = (path: string, commands: Commands) =>
    describe(repo, path, found.find((manifest) => manifest.path === path)?.toolchain, commands);
  if (checks.packages.length > 0)
    return Promise.all(checks.packages.map((entry) => configured(posix.join(entry.path, "."), entry)));
  if (checks.test) return [await configured(".", checks)];

  const packages: Package[] = [];
  for (const { path, toolchain } of found) {
    // A parent's test command covers the packages below it, except in Go, and in npm where it only delegates to them.
    const isCovered = packages.some(
      (parent) =>
        parent.toolchain === toolchain && parent.test?.runner && toolchain !== "go" && isWithin(parent.path, path),
    );
    const isFirstAtRoot = path === "." && !packages.some((other) => other.path === ".");
    const described = await describe(repo, path, toolchain, isFirstAtRoot ? checks : {});
    if (!isCovered && (described.test || path === ".")) packages.push(described);
  }
  const delegates = (parent: Package) =>
    !parent.test?.runner && packages.some((other) => other !== parent && other.toolchain === parent.toolchain);
  const detected = packages.map((entry) =>
    entry.path === "." && delegates(entry) ? { ...entry, test: undefined } : entry,
  );
  return detected.length > 0 ? detected : [await configured(".", checks)];
}

export function isWithin(folder: string, path: string): boolean {
  return folder === "." || path.startsWith(`${folder}/`);
}

async function manifestsIn(repo: Repo): Promise<{ path: string; toolchain: Toolchain }[]> {
  const all = await repo.paths();
  const paths = all.filter((path) => !NOT_A_PACKAGE.test(path));
  const hasPythonTests = (folder: string) =>
    all.some((path) => isWithin(folder, path) && runnerOf("pytest")?.testFile.test(path));
  const found = MANIFESTS.flatMap(([toolchain, name]) => {
    const folders = new Set(paths.filter((path) => name.test(posix.basename(path))).map(posix.dirname));
    return [...folders]
      .filter((path) => toolchain !== "python" || hasPythonTests(path))
      .map((path) => ({ path, toolchain }));
  });
  if (found.length === 0 && hasPythonTests(".")) return [{ path: ".", toolchain: "python" }];
  return found.sort((a, b) => Number(b.path === ".") - Number(a.path === ".") || a.path.length - b.path.length);
}

async function describe(repo: Repo, path: string, toolchain: Toolchain | undefined, given: Commands): Promise<Package> {
  const { scripts } = readManifest(await repo.read(posix.join(path, "package.json")));
  const usual = toolchain ? usualCommands(toolchain, scripts, await repo.paths(), path) : {};
  const run = given.test?.run ?? usual.test;
  const script = /^(?:npm|pnpm|yarn) (?:run )?([\w:-]+)$/.exec(run ?? "")?.[1];
  const line = (script && scripts[script]) || run || "";
  const ownReports = given.test?.reports ?? [];
  const runner = ownReports.length > 0 ? undefined : runnerOf(line);
  const test = run === undefined ? undefined : { run, line, runner, reports: runner?.reports ?? ownReports };
  return { path, toolchain, lint: given.lint ?? usual.lint, build: given.build ?? usual.build, test };
}

function usualCommands(
  toolchain: Toolchain,
  scripts: { [name: string]: string },
  paths: readonly string[],
  path: string,
): { lint?: string; build?: string; test?: string } {
  const has = (name: string) => paths.includes(posix.join(path, name));
  switch (toolchain) {
    case "node":
      return {
        lint: scripts.lint && "npm run lint",
        build: scripts.build && "npm run build",
        test: scripts.test && !scripts.test.includes("no test specified") ? "npm test" : undefined,
      };
    case "python":
      return {
        test: has("uv.lock") ? "uv run pytest" : has("poetry.lock") ? "poetry run pytest" : "python3 -m pytest",
      };
    case "go":
      return { lint: "go vet ./...", build: "go build ./...", test: "go test ./..." };
    case "rust":
      return { test: "cargo test --workspace" };
    case "maven":
      return { test: has("mvnw") ? "./mvnw test" : "mvn test" };
  }
}
