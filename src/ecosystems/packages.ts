import { posix } from "node:path";
import type { Config } from "../config/schema.ts";
import { CHECK_NAMES, type CheckName } from "../evidence/evidence.ts";
import type { Commands, Ecosystem, Project, Step } from "./ecosystem.ts";
import { ECOSYSTEMS } from "./index.ts";
import { folderAt } from "./script.ts";
import { stepsOf, testSteps } from "./steps.ts";

/** A folder with checks of its own. Most repositories are one package, at `.`. */
export type Package = {
  readonly path: string;
  /** Those whose manifests it has. */
  readonly owners: readonly Ecosystem[];
  /** Those whose tools its commands may start. A command in the config may start any. */
  readonly ecosystems: readonly Ecosystem[];
  /** As a person would type them. */
  readonly commands: Commands;
  readonly steps: readonly (Step & { readonly check: CheckName })[];
};

type Given = Pick<Config["checks"], "lint" | "build" | "test">;

const NOT_A_PACKAGE =
  /(?:^|\/)(?:tests?|fixtures?|testdata|examples?|samples?|demos?|docs?|bench\w*|fuzz|vendor|third_party|node_modules|[._][^/]+)\//;

/** The packages that the config lists, or else those that manifests show. Any command that is not given is detected. */
export async function packagesOf(project: Project, checks: Config["checks"]): Promise<Package[]> {
  const listed = checks.packages.length > 0 ? checks.packages : checks.test ? [{ ...checks, path: "." }] : [];
  if (listed.length > 0)
    return Promise.all(listed.map((given) => configured(folderAt(".", given.path), given, project)));

  const candidates = project.paths.filter((path) => !NOT_A_PACKAGE.test(path));
  const packages: Package[] = [];
  for (const ecosystem of ECOSYSTEMS) {
    const folders = new Set(
      candidates.filter((path) => ecosystem.manifests.test(posix.basename(path))).map(posix.dirname),
    );
    for (const { path, ...usual } of await ecosystem.detect([...folders].sort(), project)) {
      const given = path === "." && !packages.some((other) => other.path === ".") ? checks : {};
      if (usual.test || path === ".") packages.push(await describe(path, [ecosystem], usual, given, project));
    }
  }
  return packages.some(({ path }) => path === ".") || !(checks.lint ?? checks.build)
    ? packages
    : [await describe(".", [], {}, checks, project), ...packages];
}

async function configured(path: string, given: Given, project: Project): Promise<Package> {
  const own = ECOSYSTEMS.filter(({ manifests }) =>
    project.paths.some((file) => posix.dirname(file) === path && manifests.test(posix.basename(file))),
  );
  const usual = (await Promise.all(own.map(({ detect }) => detect([path], project)))).flat();
  return describe(path, own, usual[0] ?? {}, given, project);
}

async function describe(
  path: string,
  owners: readonly Ecosystem[],
  usual: Commands,
  given: Given,
  project: Project,
): Promise<Package> {
  const ecosystems = (given.lint ?? given.build ?? given.test) ? [...new Set([...owners, ...ECOSYSTEMS])] : owners;
  const commands = {
    lint: given.lint ?? usual.lint,
    build: given.build ?? usual.build,
    test: given.test?.run ?? usual.test,
  };
  const steps: Package["steps"][number][] = [];
  for (const check of CHECK_NAMES) {
    const script = commands[check];
    if (script === undefined) continue;
    const found =
      check === "test"
        ? await testSteps(script, path, given.test, ecosystems, project)
        : (await stepsOf(script, path, project)).map((step) => ({ ...step, suite: undefined }));
    // A `pretest` script often repeats the lint or the build.
    const isRepeat = (step: Step) =>
      !step.suite && steps.some((done) => done.check !== check && lineOf(done) === lineOf(step));
    steps.push(...found.filter((step) => !isRepeat(step)).map((step) => ({ ...step, check })));
  }
  return { path, owners, ecosystems, commands, steps };
}

function lineOf({ command: { folder, context, text }, wrappers = [] }: Step): string {
  return JSON.stringify([folder, context, wrappers, text]);
}
