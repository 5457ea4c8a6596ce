import { posix } from "node:path";
import { readFiles } from "../../core/repo.ts";
import type { Detected, Project, Suite } from "../ecosystem.ts";
import { isWithin, nearest } from "../folders.ts";
import { commandsIn, optionIn, quoted, valuesOf } from "../script.ts";
import { suiteOf } from "../suite.ts";
import { jobsIn } from "../workflows.ts";
import { REQUIREMENTS } from "./manifest.ts";
import { django } from "./runners/django.ts";
import { RUNNERS, WRAPPERS } from "./runners/index.ts";
import { pytest } from "./runners/pytest.ts";
import { unittest } from "./runners/unittest.ts";
import { toxIn } from "./tox.ts";

const TEST_FILE = /(?:^|\/)(?:test_?[^/]*|[^/]*_tests?)\.py$/;
const OWN_RUNNER = /^(?:tests\/)?(?:run_?tests?|run-tests)\.py$/;
const SETTINGS = ["pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "noxfile.py", "Pipfile"];
const MAX_SAMPLED = 5;

/** The tests of a package cover those below it, unless all of them belong to a package of their own. */
export async function detect(found: readonly string[], project: Project): Promise<Detected[]> {
  const folders =
    found.length > 0 || project.paths.some((path) => /^[^/]*\.(?:json|mod|toml|xml|gradle|kts)$/.test(path))
      ? found
      : ["."];
  const detected: Detected[] = [];
  for (const path of folders) {
    const inner = folders.filter((other) => other !== path && isWithin(path, other) && !/(?:^|\/)tests?$/.test(other));
    const own = project.paths.filter((file) => isWithin(path, file) && !inner.some((other) => isWithin(other, file)));
    const tests = own.filter((file) => TEST_FILE.test(file));
    if (detected.some((parent) => isWithin(parent.path, path))) continue;
    const declared = await declaredSuites(path, project);
    const hasDoctests = declared.length > 0 || (await settingsOf(path, project)).includes("--doctest-");
    if (tests.length > 0 || (hasDoctests && inner.length === 0 && own.some((file) => file.endsWith(".py"))))
      detected.push({ path, test: await testCommand(path, tests, declared, project) });
  }
  return detected;
}

/** How tox, the Makefile and CI start a runner. */
async function declaredSuites(folder: string, { repo, paths }: Project): Promise<Suite[]> {
  const makefile = (await repo.read(posix.join(folder, "Makefile"))) ?? "";
  const recipe = /^tests?:.*\n((?:\t.*\n?)+)/m.exec(makefile)?.[1]?.replace(/^\t[@-]*/gm, "") ?? "";
  const inCi = (await jobsIn(repo, paths)).flatMap(({ steps, folderOf }) =>
    steps.flatMap((step) => (step.run ? commandsIn(step.run.replace(/\$\{\{.*?\}\}/g, "$$_"), folderOf(step)) : [])),
  );
  const local = [...(await toxIn(repo, folder)).commands, recipe].flatMap((script) => commandsIn(script, folder));
  return [...local, ...inCi]
    .filter((command) => command.folder === folder)
    .flatMap((command) => suiteOf(command, RUNNERS, WRAPPERS)?.[0]?.suite ?? []);
}

export async function settingsOf(folder: string, { repo, paths }: Project): Promise<string> {
  const isSetting = (path: string) => SETTINGS.includes(path) || path === "pytest.ini" || REQUIREMENTS.test(path);
  const files = await readFiles(
    repo,
    paths.filter((path) => isWithin(folder, path) && isSetting(posix.relative(folder, path))),
  );
  return files.map(({ text }) => text).join("\n");
}

async function testCommand(
  folder: string,
  tests: readonly string[],
  declared: readonly Suite[],
  project: Project,
): Promise<string> {
  const { repo, paths } = project;
  const within = paths.filter((path) => isWithin(folder, path)).map((path) => posix.relative(folder, path));
  const variables = (await toxIn(repo, folder)).variables.filter((line) =>
    /^DJANGO_SETTINGS_MODULE=[\w.]+$/.test(line),
  );
  const python = [...variables, nearest(paths, folder, "uv.lock") ? "uv run python" : "python3"].join(" ");
  const script = within.find((path) => OWN_RUNNER.test(path));
  const wantsPytest =
    /\bpy\.?test\b/.test(await settingsOf(folder, project)) || within.some((path) => path.endsWith("conftest.py"));
  const first = declared.find(({ program }) => !program.endsWith("doctest")) ?? declared[0];
  const plain = (suite: Suite) => valuesOf(suite.args).filter((arg) => !/[${}]/.test(arg));

  const doctests = declared.filter(({ program }) => program.endsWith("doctest")).slice(0, 1);
  const main = async () => {
    if (first?.runner === pytest) return `${python} -m pytest ${pickingTests(declared, within).map(quoted).join(" ")}`;
    if (first?.runner === django) {
      const start = /\S*manage\.py/.exec(first.program)?.[0] ?? "-m django";
      const settings = optionIn(plain(first), /^--settings$/).map((name) => `--settings=${name}`);
      const labels = plain(first).filter((arg) => within.some((path) => isWithin(arg.replaceAll(".", "/"), path)));
      return `${python} ${start} test ${[...settings, ...labels].map(quoted).join(" ")}`;
    }
    if (first?.runner === unittest && first !== doctests[0])
      return `${python} -m unittest ${plain(first).map(quoted).join(" ")}`;
    if (tests.length === 0 && doctests.length > 0) return "";
    if (!wantsPytest && script) return `${python} ${script}`;
    if (!wantsPytest && within.includes("manage.py")) return `${python} manage.py test`;
    const samples = await readFiles(repo, tests.slice(0, MAX_SAMPLED));
    const isUnittest =
      samples.some(({ text }) => text.includes("unittest")) &&
      !samples.some(({ text }) => /^(?:async )?def test|\bpytest\b/m.test(text));
    return !wantsPytest && isUnittest ? `${python} -m unittest ${discoveryIn(within)}` : `${python} -m pytest`;
  };
  return [
    await main(),
    ...doctests.map((suite) => `${python} -m doctest ${suite.args.map(({ text }) => text).join(" ")}`),
  ]
    .map((command) => command.trim())
    .filter(Boolean)
    .join(" && ");
}

/** Of the project's own arguments, those that say which tests to run. The others may need plug-ins that only CI has. */
function pickingTests(declared: readonly Suite[], paths: readonly string[]): string[] {
  const [args = []] = declared.filter(({ runner }) => runner === pytest).map((suite) => valuesOf(suite.args));
  const isValue = (index: number) =>
    /^(?:--(?:cov|ignore|rootdir|cov-config|deselect)|-[cp])$/.test(args[index - 1] ?? "");
  const isPath = (arg: string) => paths.some((path) => isWithin(posix.join(arg, ".").replace(/(?<=.)\/$/, ""), path));
  const options = ["--ignore", "--deselect", "--ds", "--doctest-glob", "--import-mode", "-m"].flatMap((name) =>
    optionIn(args, new RegExp(`^${name}$`)).flatMap((value) => (/[${}]/.test(value) ? [] : [name, value])),
  );
  return [
    ...args.filter((arg, index) => arg === "--doctest-modules" || (arg !== "" && isPath(arg) && !isValue(index))),
    ...options,
  ];
}

/** Discovery does not go into a folder that is no package. */
function discoveryIn(paths: readonly string[]): string {
  const folder = ["tests", "test"].find((name) => paths.some((path) => isWithin(name, path) && TEST_FILE.test(path)));
  const pattern = paths.some((path) => /(?:^|\/)test[^/]*\.py$/.test(path)) ? "" : " -p '*_test*.py'";
  return `discover${folder && !paths.includes(`${folder}/__init__.py`) ? ` -s ${folder}` : ""}${pattern}`;
}
