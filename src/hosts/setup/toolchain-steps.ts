import { posix } from "node:path";
import type { Repo } from "../../core/repo.ts";
import type { Package } from "../../runner/detect.ts";

export type WorkflowStep = {
  readonly [key: string]: string | { readonly [input: string]: string | number | boolean } | undefined;
};

/** Pinned by commit, since a tag can be moved. */
export const ACTIONS = {
  checkout: "actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2",
  upload: "actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0",
  node: "actions/setup-node@6044e13b5dc448c55e2357c09f80417699197238 # v6.2.0",
  python: "actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0",
  go: "actions/setup-go@7a3fe6cf4cb3a834922a1244abfce67bcef6a0c5 # v6.2.0",
  java: "actions/setup-java@be666c2fcd27ec809703dec50e508c2fdc7f6654 # v5.2.0",
} as const;

/** The steps that install each package's toolchain and dependencies. Rust comes with GitHub's runners. */
export async function toolchainSteps(repo: Repo, packages: readonly Package[]): Promise<WorkflowStep[]> {
  const paths = await repo.paths();
  const steps: WorkflowStep[] = [];
  for (const { path: folder, toolchain } of packages) {
    const find = (...names: string[]) =>
      [folder, "."].flatMap((at) => names.map((name) => posix.join(at, name))).find((path) => paths.includes(path));
    const runIn = (file: string | undefined, run: string) => {
      const at = file === undefined ? folder : posix.dirname(file);
      return { run, "working-directory": at === "." ? undefined : at };
    };

    if (toolchain === "node") {
      const versionFile = find(".nvmrc", ".node-version");
      const lock = find("pnpm-lock.yaml", "yarn.lock", "package-lock.json");
      steps.push(
        { uses: ACTIONS.node, with: versionFile ? { "node-version-file": versionFile } : { "node-version": 24 } },
        runIn(lock, nodeInstall(lock)),
      );
    } else if (toolchain === "python") {
      const versionFile = find(".python-version");
      const manifest = find("uv.lock", "poetry.lock", "pyproject.toml", "setup.py");
      const requirements = paths.filter(
        (path) => posix.dirname(path) === folder && /^requirements[\w-]*\.txt$/.test(posix.basename(path)),
      );
      const isInstallable =
        manifest?.endsWith("setup.py") ||
        /^\[(?:project|build-system)\]/m.test((manifest && (await repo.read(manifest))) ?? "");
      steps.push(
        {
          uses: ACTIONS.python,
          with: versionFile ? { "python-version-file": versionFile } : { "python-version": "3.x" },
        },
        runIn(manifest?.endsWith(".lock") ? manifest : undefined, pythonInstall(manifest, requirements, isInstallable)),
      );
    } else if (toolchain === "go") {
      steps.push({ uses: ACTIONS.go, with: { "go-version-file": posix.join(folder, "go.mod") } });
    } else if (toolchain === "maven") {
      const release = /<(?:maven\.compiler\.(?:release|source)|java\.version)>(?:1\.)?(\d+)</.exec(
        (await repo.read(posix.join(folder, "pom.xml"))) ?? "",
      )?.[1];
      steps.push({ uses: ACTIONS.java, with: { distribution: "temurin", "java-version": Number(release ?? 21) } });
    }
  }
  return [...new Map(steps.map((step) => [step.uses ?? JSON.stringify(step), step])).values()];
}

function nodeInstall(lock: string | undefined): string {
  if (lock?.endsWith("pnpm-lock.yaml")) return "corepack enable && pnpm install --frozen-lockfile";
  if (lock?.endsWith("yarn.lock")) return "corepack enable && yarn install";
  return lock ? "npm ci" : "npm install --no-package-lock";
}

function pythonInstall(manifest: string | undefined, requirements: readonly string[], isInstallable: boolean): string {
  if (manifest?.endsWith("uv.lock")) return "pipx install uv && uv sync --all-extras";
  if (manifest?.endsWith("poetry.lock")) return "pipx install poetry && poetry install";
  return [
    "python3 -m pip install pytest",
    ...requirements.map((path) => `-r ${posix.basename(path)}`),
    ...(isInstallable ? ["-e ."] : []),
  ].join(" ");
}
