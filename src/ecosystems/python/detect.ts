import { posix } from "node:path";
import { readFiles } from "../../core/repo.ts";
import type { Detected, Project, Suite } from "../ecosystem.ts";
import { isWithin, nearest } from "../folders.ts";
import { optionIn, quoted, textOf } from "../script.ts";
import { declaredScript, declaredSuites, pickingTests, plainArguments } from "./declared.ts";
import { REQUIREMENTS } from "./manifest.ts";
import { django } from "./runners/django.ts";
import { doctest } from "./runners/doctest.ts";
import { pytest } from "./runners/pytest.ts";

const TEST_FILE = /(?:^|\/)(?:test_?[^/]*|[^/]*_tests?)\.py$/;
const OWN_RUNNER = /^(?:tests\/)?run[_-]?tests?\.py$/;
const SETTINGS = ["pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "noxfile.py", "Pipfile"];
/** With one of these at the root, stray Python files are another kind of project's scripts. */
const OTHER_MANIFEST = /^[^/]*\.(?:json|mod|toml|xml|gradle|kts)$/;
const MAX_SAMPLED = 5;

/** The tests of a package cover those below it, unless all of them belong to a package of their own. */
export async function detect(found: readonly string[], project: Project): Promise<Detected[]> {
  const folders = found.length > 0 || project.paths.some((path) => OTHER_MANIFEST.test(path)) ? found : ["."];
  const detected: Detected[] = [];
  for (const path of folders) {
    if (detected.some((parent) => isWithin(parent.path, path))) continue;
    const inner = folders.filter((other) => other !== path && isWithin(path, other));
    const own = project.paths.filter(
      (file) => file.endsWith(".py") && isWithin(path, file) && !inner.some((other) => isWithin(other, file)),
    );
    if (own.length === 0) continue;
    const tests = own.filter((file) => TEST_FILE.test(file));
    const { suites: declared } = await declaredSuites(path, project.base);
    const hasDoctests = declared.length > 0 || (await settingsOf(path, project)).includes("--doctest-");
    if (tests.length > 0 || (hasDoctests && inner.length === 0))
      detected.push({ path, test: await testCommand(path, tests, project) });
  }
  return detected;
}

export async function usesPytest(folder: string, project: Project): Promise<boolean> {
  const hasConftest = project.paths.some((path) => isWithin(folder, path) && path.endsWith("conftest.py"));
  return hasConftest || /\bpy\.?test\b/.test(await settingsOf(folder, project));
}

async function settingsOf(folder: string, { repo, paths }: Project): Promise<string> {
  const isSetting = (path: string) => SETTINGS.includes(path) || REQUIREMENTS.test(path);
  const files = await readFiles(
    repo,
    paths.filter((path) => isWithin(folder, path) && isSetting(posix.relative(folder, path))),
  );
  return files.map(({ text }) => text.replace(/(?:^|\s)#.*/g, "")).join("\n");
}

async function testCommand(folder: string, tests: readonly string[], project: Project): Promise<string> {
  const { base, paths } = project;
  const within = paths.filter((path) => isWithin(folder, path)).map((path) => posix.relative(folder, path));
  const { suites: declared, variables: own } = await declaredSuites(folder, base);
  // The path already leads to the checkout's own code, and must go on doing so.
  const variables = own.map((line) => (line.startsWith("PYTHONPATH=") ? `${line}:"$PYTHONPATH"` : line));
  const python = [...variables, nearest(paths, folder, "uv.lock") ? "uv run python" : "python3"].join(" ");
  const script = declared.length === 0 && !(await usesPytest(folder, project)) && (await declaredScript(folder, base));
  if (script) return script;
  const doctests = declared.filter(({ runner }) => runner === doctest);
  const others = declared.filter((suite) => !doctests.includes(suite));
  const calls = [
    ...(others.length > 0 ? asDeclared(others, within) : []),
    ...(others.length === 0 && (tests.length > 0 || doctests.length === 0)
      ? [await asUsual(folder, tests, within, project)]
      : []),
    ...doctests.map(({ args }) => textOf(args)),
  ];
  return [...new Set(calls)].map((call) => `${python} ${call}`.trim()).join(" && ");
}

function asDeclared(suites: readonly Suite[], within: readonly string[]): string[] {
  const alike = suites.filter(({ runner }) => runner === suites[0]?.runner);
  const line = (start: string, args: readonly string[]) => [start, ...args.map(quoted)].join(" ");
  if (alike[0]?.runner === pytest) return [line("-m pytest", pickingTests(alike, within))];
  return alike.map((suite) => {
    const args = plainArguments(suite);
    if (suite.runner !== django) return line("-m unittest", args);
    const settings = optionIn(args, /^--settings$/).map((name) => `--settings=${name}`);
    const labels = args.filter((arg) =>
      within.some((path) => isWithin(arg.replaceAll(".", "/"), path.replace(/^src\/|\.py$/g, ""))),
    );
    return line(`${/\S*manage\.py/.exec(suite.program)?.[0] ?? "-m django"} test`, [...settings, ...labels]);
  });
}

async function asUsual(
  folder: string,
  tests: readonly string[],
  within: readonly string[],
  project: Project,
): Promise<string> {
  if (await usesPytest(folder, project)) return "-m pytest";
  const script = within.find((path) => OWN_RUNNER.test(path));
  if (script !== undefined) return script;
  if (within.includes("manage.py")) return "manage.py test";
  const samples = await readFiles(project.repo, tests.slice(0, MAX_SAMPLED));
  const isUnittest =
    samples.some(({ text }) => text.includes("unittest")) &&
    !samples.some(({ text }) => /^(?:async )?def test|\bpytest\b/m.test(text));
  return isUnittest ? `-m unittest ${discoveryIn(within)}` : "-m pytest";
}

/** Discovery does not go into a folder that is no package. */
function discoveryIn(paths: readonly string[]): string {
  const folder = ["tests", "test"].find((name) => paths.some((path) => isWithin(name, path) && TEST_FILE.test(path)));
  const pattern = paths.some((path) => /(?:^|\/)test[^/]*\.py$/.test(path)) ? "" : " -p '*_test*.py'";
  return `discover${folder && !paths.includes(`${folder}/__init__.py`) ? ` -s ${folder}` : ""}${pattern}`;
}
