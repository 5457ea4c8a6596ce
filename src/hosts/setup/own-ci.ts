import { posix } from "node:path";
import { isMapping } from "../../config/yaml.ts";
import type { Project } from "../../ecosystems/ecosystem.ts";
import { isWithin } from "../../ecosystems/folders.ts";
import { ECOSYSTEMS } from "../../ecosystems/index.ts";
import type { Package } from "../../ecosystems/packages.ts";
import { valuesOf } from "../../ecosystems/script.ts";
import { type Job, type JobStep, jobsIn } from "../../ecosystems/workflows.ts";
import type { ChecksJob } from "./job.ts";
import { type Leg, oneLegOf } from "./matrix.ts";
import { isTaskRunner, masked, type Split, splitAtTests, unmasked } from "./set-up-steps.ts";

export type OwnCi = ChecksJob & {
  /** Those whose tests the job runs. */
  readonly packages: readonly Package[];
  /** It leaves installing to the tool that runs the tests, as with tox. */
  readonly installsAsItRuns: boolean;
};

type Entries = { readonly [key: string]: unknown };

const SECRET = /\bsecrets\s*[.[)]|\bgithub\.token\b/;
/** What only the rest of that workflow can supply. */
const FROM_ELSEWHERE = /\b(?:needs|inputs)\.|download-artifact/;
const SPECIAL =
  /e2e|browser|bench|fuzz|miri|msrv|wasm|nightly|release|publish|lint|integration|sanitiz|docs|legacy|compat|types/i;

/** The set-up of the first job that runs the tests on Ubuntu, and that can do without secrets and other jobs. */
export async function ownCiFor(project: Project, packages: readonly Package[]): Promise<OwnCi | undefined> {
  const rank = ({ path, id }: Job) => (SPECIAL.test(`${posix.basename(path)} ${id}`) ? 2 : Number(!/test/i.test(id)));
  for (const job of (await jobsIn(project.repo, project.paths)).sort((a, b) => rank(a) - rank(b))) {
    const leg = oneLegOf(job.strategy?.matrix);
    if (!leg || !unmasked(masked(JSON.stringify(job["runs-on"] ?? ""), leg)).includes("ubuntu")) continue;
    const split = await splitAtTests(job, leg, project, packages);
    const taken = split && takeFrom(job, leg, split);
    if (!taken) continue;
    const installsAsItRuns = split.run.some(
      ({ command }) =>
        isTaskRunner(valuesOf(command.words)) ||
        ECOSYSTEMS.some((one) => one.installsAsItRuns?.(valuesOf(command.words))),
    );
    return { ...taken, packages: testedBy(job, split, packages), installsAsItRuns };
  }
  return undefined;
}

function takeFrom(job: Job, leg: Leg, { setUp, test }: Split): ChecksJob | undefined {
  const isCheckout = ({ uses, with: inputs }: JobStep) =>
    !!uses?.startsWith("actions/checkout@") && !inputs?.repository;
  const { submodules, lfs, "fetch-depth": depth, "fetch-tags": tags, path } = setUp.find(isCheckout)?.with ?? {};
  const { services, container, defaults } = job;
  const taken = {
    source: `${job.path}, job ${job.id}`,
    settings: {
      strategy:
        Object.keys(leg).length > 0
          ? { matrix: { include: [{ ...unsetIn([...setUp, test.env, job.env]), ...leg }] } }
          : undefined,
      ...withoutSecrets({ container, services: isMapping(services) ? withoutSecrets(services) : undefined }),
      env: withoutSecrets(job.env),
      defaults: withoutSecrets(defaults?.run) && defaults,
    },
    checkout: { submodules, lfs, "fetch-tags": tags, ...(String(depth) === "0" && { "fetch-depth": 0 }) },
    steps: setUp.filter((step) => !isCheckout(step)).flatMap(ifItNeedsNoSecret),
    variables: withoutSecrets(test.env),
  };
  return path !== undefined || FROM_ELSEWHERE.test(JSON.stringify(taken)) ? undefined : taken;
}

/** Keys that only other legs have. GitHub takes them for empty, but a linter of workflows wants them named. */
function unsetIn(users: unknown): Leg {
  return Object.fromEntries(Array.from(JSON.stringify(users).matchAll(/\bmatrix\.([\w-]+)/g), ([, key]) => [key, ""]));
}

/** An action that installs a tool takes a token only to be spared a rate limit. Any other needs its inputs. */
function ifItNeedsNoSecret(step: JobStep): JobStep[] {
  const isInstaller = /setup|install|toolchain/.test(step.uses ?? "");
  const plain = { ...step, with: isInstaller ? withoutSecrets(step.with) : step.with, env: withoutSecrets(step.env) };
  return SECRET.test(JSON.stringify(plain)) ? [] : [plain];
}

function testedBy(job: Job, { test, run }: Split, packages: readonly Package[]): readonly Package[] {
  const suites = run.filter(({ suite }) => suite);
  if (packages.length === 1) return packages;
  if (suites.length === 0) return packages.filter(({ path }) => isWithin(job.folderOf(test), path)).slice(0, 1);
  return packages.filter(({ path, steps }) =>
    suites.some(
      ({ suite, command }) =>
        isWithin(path, command.folder) && steps.some((step) => step.suite?.runner.name === suite?.runner.name),
    ),
  );
}

/** Nothing, if no entry is left. */
function withoutSecrets(entries: Entries | undefined): Entries | undefined {
  const kept = Object.entries(entries ?? {}).filter(
    ([, value]) => value !== undefined && !SECRET.test(JSON.stringify(value)),
  );
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}
