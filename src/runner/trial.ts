import { mkdir, realpath, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Config } from "../config/schema.ts";
import type { Change } from "../core/change.ts";
import type { Challenge } from "../core/events.ts";
import type { Repo } from "../core/repo.ts";
import { reporterFiles } from "../ecosystems/assets.ts";
import type { Activation, Site } from "../ecosystems/ecosystem.ts";
import { languageOf } from "../ecosystems/languages.ts";
import { type Package, packagesOf } from "../ecosystems/packages.ts";
import type { Evidence } from "../evidence/evidence.ts";
import type { Criterion } from "../spec/types.ts";
import { makeCopy } from "./copy.ts";
import { type Focus, focusOf } from "./focus.ts";
import { changesSince, repoAt, workingTree } from "./local-repo.ts";
import { type Rework, reworkOf } from "./rework.ts";
import { rolesOf } from "./roles.ts";
import { runCommand, type Shell, withShell } from "./shell.ts";
import type { Warmth } from "./warm.ts";

/** Lock files are larger than anything that a person writes. */
const MAX_BYTES = 100_000_000;

export type Aim = Pick<Criterion, "text" | "kind"> & { readonly tag: string };

export type Gathering = {
  readonly root: string;
  /**
   * In CI the checkout itself is used, with all that was installed into it. A user's is only ever copied, with its
   * working tree or with the files of the head commit.
   */
  readonly where: "in-place" | "in-a-copy" | "in-a-copy-at-head";
  readonly commits: Evidence["commits"];
  readonly config: Config;
  /** The criteria that may be due. Tests are measured against the functions that these name. */
  readonly criteria?: readonly Aim[];
  /** Absent where none may be run. */
  readonly challenges?: readonly Challenge[];
  readonly signal?: AbortSignal;
  onProgress?(step: string): void;
  onOutput?(text: string): void;
};

export type TrialStep = Package["steps"][number] & { readonly pkg: Package };

/** One change, in a checkout that may be run in. */
export type Trial = Omit<Site, "run"> & {
  readonly beforeCommit: string;
  readonly before: Repo;
  /** Reads the change's own files, even while the checkout is rewound. */
  readonly after: Repo;
  readonly paths: readonly string[];
  readonly changes: readonly Change[];
  readonly focus: Focus;
  readonly rework: Rework;
  readonly steps: readonly TrialStep[];
  readonly activations: ReadonlyMap<Package, readonly Activation[]>;
  /** The folder of our reporters. */
  readonly reporters: string;
  readonly shell: Shell;
  readonly warmth: Warmth;
  isTestFile(path: string): boolean;
  /** Whether a file is the product's even if a runner finds tests in it. */
  isProduct(path: string): boolean;
  onProgress(step: string): void;
};

export async function prepareTrial(gathering: Gathering, scratch: string, shell: Shell): Promise<Trial> {
  const { where, commits, config, onProgress = () => {} } = gathering;
  const origin = await realpath(gathering.root);
  const root = where === "in-place" ? origin : join(scratch, "checkout");
  const atHead = where === "in-a-copy-at-head" ? commits.head : undefined;
  const reporters = join(scratch, "reporters");
  const [changes] = await Promise.all([
    changesSince(origin, commits.before, where === "in-place" ? "HEAD" : atHead),
    root !== origin && makeCopy(origin, root, atHead),
    writeReporters(reporters),
  ]);

  const tree = workingTree(root, MAX_BYTES);
  const paths = await tree.paths();
  const texts = new Map<string, string | undefined>();
  for (const { path, isRemoved } of changes) texts.set(path, isRemoved ? undefined : await tree.read(path));
  const after: Repo = {
    paths: tree.paths,
    read: async (path) => (texts.has(path) ? texts.get(path) : tree.read(path)),
  };
  const before = repoAt(origin, commits.before);
  const { isTestFile, isDocument } = await rolesOf({ root, paths, changes, after }, config.checks.testFiles);
  const focus = await focusOf({ before, after, changes, isTestFile });
  const products = changes.filter(({ path }) => !isTestFile(path) && !isDocument(path));
  const rework = await reworkOf(products, before, after);
  const isProduct = (path: string) => !isTestFile(path) && !!languageOf(path)?.inline?.sign.test(texts.get(path) ?? "");
  const packages = await packagesOf({ root, repo: after, base: before, paths, edited: focus.edited }, config.checks);

  const activations = new Map<Package, Activation[]>();
  await withShell({ ...shell, onOutput: undefined }, async (open) => {
    const site: Site = {
      root,
      origin,
      scratch,
      run: (line, cwd, variables) => runCommand(line, open, { cwd, variables }),
    };
    for (const pkg of packages) {
      const found = await Promise.all(pkg.ecosystems.map(({ activate }) => activate?.(pkg.path, site)));
      activations.set(
        pkg,
        found.filter((activation) => activation !== undefined),
      );
    }
  });
  const steps = packages.flatMap((pkg) => pkg.steps.map((step) => ({ ...step, pkg })));
  const code = { beforeCommit: commits.before, before, after, paths, changes, focus, rework, isTestFile, isProduct };
  return { root, origin, scratch, ...code, steps, activations, reporters, shell, warmth: new Map(), onProgress };
}

async function writeReporters(folder: string): Promise<void> {
  const writes = (await reporterFiles()).map(async ({ path, text }) => {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  });
  await Promise.all(writes);
}
