import { isMapping } from "../../config/yaml.ts";
import type { Project, Step } from "../../ecosystems/ecosystem.ts";
import { isWithin } from "../../ecosystems/folders.ts";
import { ECOSYSTEMS } from "../../ecosystems/index.ts";
import { isLinter, type Package, stepsOf } from "../../ecosystems/packages.ts";
import { type Command, commandsIn, valuesOf } from "../../ecosystems/script.ts";
import { type Job, type JobStep, jobsIn } from "../../ecosystems/workflows.ts";
import type { ChecksJob } from "./checks-job.ts";
import { oneLegOf } from "./matrix.ts";

export type OwnCi = ChecksJob & {
  /** Those whose tests the job runs. */
  readonly packages: readonly Package[];
  /** It leaves installing to the tool that runs the tests, as with tox. */
  readonly installsAsItRuns: boolean;
};

const SECRET = /\bsecrets\s*[.[)]|\bgithub\.token\b/;
/** What only the rest of that workflow can supply. */
const FROM_ELSEWHERE = /\b(?:needs|inputs)\.|download-artifact/;
const NO_SET_UP = /lint|codecov|coveralls|upload-artifact|harden-runner|pre-commit\/|clippy/i;

/** The set-up of the first job that runs the tests on Linux, and that can do without secrets and other jobs. */
export async function ownCiFor(project: Project, packages: readonly Package[]): Promise<OwnCi | undefined> {
  const jobs = await jobsIn(project.repo, project.paths);
  const isSpecial = ({ path, id }: Job) =>
    Number(
      /e2e|browser|bench|fuzz|miri|msrv|wasm|nightly|release|publish|lint|integration|sanitiz/i.test(`${path} ${id}`),
    );
  for (const job of jobs.toSorted((a, b) => isSpecial(a) - isSpecial(b))) {
    const found = await setUpOf(job, project, packages);
    if (found) return found;
  }
  return undefined;
}

async function setUpOf(job: Job, project: Project, packages: readonly Package[]): Promise<OwnCi | undefined> {
  const leg = oneLegOf(job.strategy?.matrix);
  if (!leg || !/ubuntu/.test(filledIn(JSON.stringify(job["runs-on"] ?? ""), leg))) return undefined;
  const checks = packages.flatMap(({ steps }) =>
    steps.filter(({ suite }) => !suite).map(({ command }) => command.text),
  );
  const kept: JobStep[] = [];
  for (const step of job.steps) {
    const commands = commandsIn(filledIn(step.run ?? "", leg), job.folderOf(step));
    const followed = await Promise.all(commands.map(({ text, folder }) => stepsOf(text, folder, project)));
    const index = commands.findIndex((command, at) => runsTests(command, followed[at] ?? []));
    const isCheck = ({ command }: Step) => isLinter(command) || checks.includes(command.text);
    if (index < 0) {
      const isOurs = followed.length > 0 && followed.flat().every(isCheck);
      if (!isOurs && !NO_SET_UP.test(step.uses ?? "")) kept.push(step);
      continue;
    }
    const lead = commands.slice(0, index).filter((_, at) => !followed[at]?.every(isCheck));
    if (lead.length > 0)
      kept.push({
        ...step,
        name: undefined,
        if: undefined,
        "working-directory": undefined,
        run: lead.map((command) => lineOf(command, job.folderOf({}))).join("\n"),
      });
    return describe(job, leg, kept, step, packages, followed[index] ?? []);
  }
  return undefined;
}

function describe(
  job: Job,
  leg: object,
  before: readonly JobStep[],
  test: JobStep,
  all: readonly Package[],
  run: readonly Step[],
): OwnCi | undefined {
  const isCheckout = ({ uses, with: inputs }: JobStep) =>
    !!uses?.startsWith("actions/checkout@") && !inputs?.repository;
  const { submodules, lfs, "fetch-depth": depth, "fetch-tags": tags, path } = before.find(isCheckout)?.with ?? {};
  const steps = before
    .filter((step) => !isCheckout(step))
    .map((step) => ({ ...step, with: plain(step.with), env: plain(step.env) }))
    .filter((step) => !SECRET.test(JSON.stringify(step)));
  const { services, container, defaults } = job;
  const settings = {
    strategy: Object.keys(leg).length > 0 ? { matrix: { include: [leg] } } : undefined,
    ...plain({ container, services: isMapping(services) ? plain(services) : undefined }),
    env: plain({ ...job.env, ...test.env }, /\bsteps\./),
    defaults: plain(defaults?.run) && defaults,
  };
  if (path !== undefined || FROM_ELSEWHERE.test(JSON.stringify([steps, settings]))) return undefined;

  const suites = run.filter(({ suite }) => suite);
  const isRun = (pkg: Package) =>
    suites.length === 0
      ? isWithin(job.folderOf(test), pkg.path)
      : suites.some(
          ({ suite, command }) =>
            isWithin(pkg.path, command.folder) &&
            pkg.steps.some((step) => step.suite?.runner.name === suite?.runner.name),
        );
  const tools = run.flatMap(({ command }) =>
    ECOSYSTEMS.filter((one) => one.installsAsItRuns?.(valuesOf(command.words))),
  );
  const packages = all.filter((pkg) => isRun(pkg) || all.length === 1);
  return {
    source: `${job.path}, job ${job.id}`,
    settings,
    checkout: { submodules, lfs, "fetch-tags": tags, ...(String(depth) === "0" && { "fetch-depth": 0 }) },
    steps,
    packages: suites.length === 0 ? packages.slice(0, 1) : packages,
    installsAsItRuns: tools.length > 0,
  };
}

function runsTests({ words }: Command, steps: readonly Step[]): boolean {
  const values = valuesOf(words);
  return (
    steps.some(({ suite, variables }) => suite || variables?.npm_lifecycle_event === "test") ||
    (/^(?:make|just|task)$/.test(values[0] ?? "") && values.some((value) => /^(?:tests?|check|ci)\b/.test(value))) ||
    ECOSYSTEMS.some(({ isTestTool }) => isTestTool?.(values))
  );
}

function lineOf({ context, folder, text }: Command, home: string): string {
  return context + (folder === home ? text : `(cd "$GITHUB_WORKSPACE"/${JSON.stringify(folder)} && ${text})`);
}

/** Only for reading a script. What is written keeps its expressions, and GitHub fills them in from the one leg. */
function filledIn(text: string, leg: { readonly [key: string]: unknown }): string {
  return text.replace(/\$\{\{(.*?)\}\}/g, (expression, inner: string) => {
    const keys = /^\s*matrix\.([\w.-]+)\s*$/.exec(inner)?.[1]?.split(".");
    const value = keys?.reduce<unknown>((outer, key) => (isMapping(outer) ? outer[key] : undefined), leg);
    return keys ? String(value ?? "") : expression.includes("ubuntu") ? "ubuntu" : "_";
  });
}

/** The entries that touch no secret. Nothing, if none is left. */
function plain(entries: { readonly [key: string]: unknown } | undefined, alsoNot = SECRET) {
  const kept = Object.entries(entries ?? {}).filter(
    ([, value]) => value !== undefined && ![SECRET, alsoNot].some((sign) => sign.test(JSON.stringify(value))),
  );
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}
