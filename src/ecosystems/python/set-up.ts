import { posix } from "node:path";
import type { Project, SetUp } from "../ecosystem.ts";
import { isWithin, nearest, runIn } from "../folders.ts";
import { quoted } from "../script.ts";
import { iniSection, pyprojectIn, REQUIREMENTS } from "./manifest.ts";
import { toxIn } from "./tox.ts";

const SETUP_PYTHON = "actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0";

export async function setUp(folder: string, project: Project): Promise<SetUp> {
  const { repo, paths } = project;
  const versionFile = nearest(paths, folder, ".python-version");
  const lock = nearest(paths, folder, "uv.lock", "poetry.lock");
  const pyproject = await pyprojectIn(repo, folder);
  const tox = await toxIn(repo, folder);
  const setupCfg = await repo.read(posix.join(folder, "setup.cfg"));
  const setupPy = await repo.read(posix.join(folder, "setup.py"));
  const knownExtras = [
    ...Object.keys({ ...pyproject.project?.["optional-dependencies"], ...pyproject.tool.poetry?.extras }),
    ...Object.keys(iniSection(setupCfg, "options.extras_require")),
    ...["test", "tests", "testing", "dev"].filter(
      (name) => setupPy?.includes("extras_require") && new RegExp(`["']${name}["']\\s*:`).test(setupPy),
    ),
  ];
  const extras = [...new Set([...tox.extras, ...forTests(knownExtras)])];
  const groups = [...new Set([...tox.groups, ...forTests(Object.keys(pyproject["dependency-groups"]))])];
  const each = (option: string, values: readonly string[]) =>
    values.map((value) => ` ${option} ${quoted(value)}`).join("");

  const install = () => {
    if (lock?.endsWith("uv.lock"))
      return `command -v uv || pipx install uv\nuv sync --all-packages${each("--extra", extras)}${each("--group", groups)}`;
    if (lock !== undefined || (pyproject.tool.poetry && !pyproject.project))
      return `command -v poetry || pipx install poetry\npoetry install --all-extras${each("--with", forTests(Object.keys(pyproject.tool.poetry?.group ?? {})))}`;
    const isInstallable =
      setupPy !== undefined || pyproject.project !== undefined || pyproject["build-system"] !== undefined;
    const files = paths
      .filter((path) => isWithin(folder, path))
      .map((path) => posix.relative(folder, path))
      .filter((path) => REQUIREMENTS.test(path) && !/^(?!requirements\/|tests?\/).*\//.test(path));
    const listed = tox.deps.length > 0 ? [] : forTests(files);
    const wanted = [
      each("-r", [...files.filter((path) => path === "requirements.txt"), ...listed]),
      ...tox.deps.map((line) => (line.startsWith("-") ? ` ${line}` : ` ${quoted(line)}`)),
      each("--group", groups),
      isInstallable ? ` -e ${quoted(extras.length > 0 ? `.[${extras.join(",")}]` : ".")}` : "",
    ];
    // pip has known groups since 25.1.
    return `${groups.length > 0 ? "python3 -m pip install --upgrade pip && " : ""}python3 -m pip install pytest${wanted.join("")}`;
  };
  const newest = (pyproject.project?.classifiers ?? [])
    .flatMap((line) => /:: 3\.(\d+)$/.exec(line)?.[1] ?? [])
    .map(Number);
  // The newest version that a project names is often one that is not released yet.
  const [, settled] = newest.sort((a, b) => b - a);
  const version = versionFile
    ? { "python-version-file": versionFile }
    : { "python-version": settled ? `3.${settled}.x` : "3.x" };
  return {
    toolchain: [{ uses: SETUP_PYTHON, with: version }],
    install: [runIn(lock ? posix.dirname(lock) : folder, install())],
  };
}

/** Those that are named for tests or, if none is, for development. */
function forTests(names: readonly string[]): string[] {
  const [tests = [], development = []] = [
    /(?:^|[/_-])test(?:s|ing)?(?:\.txt|-requirements\.txt|\/requirements\.txt)?$/,
    /(?:^|[/_-])dev(?:elop(?:ment)?)?(?:\.txt|-requirements\.txt)?$/,
  ].map((name) => names.filter((candidate) => name.test(candidate)));
  return tests.length > 0 ? tests : development;
}
