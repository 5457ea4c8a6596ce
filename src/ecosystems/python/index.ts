import type { Ecosystem } from "../ecosystem.ts";
import { isWithin } from "../folders.ts";
import { suiteOf } from "../suite.ts";
import { installBaseVersions } from "./base-versions.ts";
import { detect, usesPytest } from "./detect.ts";
import { activate, installed } from "./environment.ts";
import { language } from "./language.ts";
import { iniSection, readPyproject } from "./manifest.ts";
import { isWrapped, RUNNERS } from "./runners/index.ts";
import { pytest } from "./runners/pytest.ts";
import { unittest } from "./runners/unittest.ts";
import { setUp } from "./set-up.ts";

const LINTERS = [
  "ruff",
  "flake8",
  "pylint",
  "mypy",
  "pyright",
  "black",
  "isort",
  "pre-commit",
  "pycodestyle",
  "bandit",
];

export const python: Ecosystem = {
  language,
  manifests:
    /^(?:pyproject\.toml|setup\.(?:py|cfg)|(?:pytest|tox)\.ini|(?:conftest|manage)\.py|requirements[\w-]*\.txt)$/,
  detect,
  follow: async (command) => suiteOf(command, RUNNERS, isWrapped),
  async hiddenRunner(folder, project) {
    if (!project.paths.some((path) => isWithin(folder, path) && /test[^/]*\.py$/.test(path))) return undefined;
    return { runner: (await usesPytest(folder, project)) ? pytest : unittest };
  },
  isLinter: (words) => !words.includes("install") && words.slice(0, 3).some((word) => LINTERS.includes(word)),
  isTestTool: (words) =>
    !words.includes("install") && words.some((word) => /^(?:tox|nox|hatch|\S*run_?tests?\.py)$/.test(word)),
  installsAsItRuns: (words) => words.some((word) => /^(?:tox|nox|hatch|uvx?)$/.test(word)),
  outputs: /(?:^|\/)(?:__pycache__|\.tox|\.nox)$/,
  installed,
  activate,
  installBaseVersions,
  runnerSettings: ["**/{pytest.ini,.pytest.ini,pytest.toml,tox.ini,tox.toml}"],
  settingsIn: {
    "pyproject.toml": (text) => [readPyproject(text).tool.pytest, readPyproject(text).tool.tox],
    "setup.cfg": (text) => iniSection(text, "tool:pytest"),
  },
  setUp,
};
