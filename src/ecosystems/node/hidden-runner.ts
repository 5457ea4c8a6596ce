import { posix } from "node:path";
import { readFiles } from "../../core/repo.ts";
import type { Project } from "../ecosystem.ts";
import { isWithin, upwardsFrom } from "../folders.ts";
import type { Runner } from "../runner.ts";
import { valuesOf } from "../script.ts";
import { language } from "./language.ts";
import { dependenciesOf, manifestIn } from "./manifest.ts";
import { RUNNERS } from "./runners/index.ts";
import { type NodeRunner, reporter, requiring } from "./runners/node-runner.ts";
import { nodeTest } from "./runners/node-test.ts";

const MAX_SAMPLED = 10;

/** The runner that the tests import or, since some have globals, that the project depends on. */
export async function hiddenRunner(folder: string, { repo, paths }: Project) {
  const tests = paths.filter(
    (path) => isWithin(folder, path) && language.sources.test(path) && /test|spec/.test(posix.relative(folder, path)),
  );
  if (tests.length === 0) return undefined;
  const samples = await readFiles(repo, tests.slice(0, MAX_SAMPLED));
  const manifests = await Promise.all(upwardsFrom(folder).map((at) => manifestIn(repo, at)));
  const candidates = manifests.flatMap((manifest) => RUNNERS.filter(({ name }) => name in dependenciesOf(manifest)));
  const isImported = ({ name }: Runner) =>
    samples.some(({ text }) => text.includes(`'${name}'`) || text.includes(`"${name}"`));
  const runner = [...candidates, nodeTest].find(isImported) ?? candidates[0];
  return runner && { runner: insideTool(runner), direct: runner.direct };
}

/** The tool's command line is not ours to change, so what the runner needs reaches it through `NODE_OPTIONS`. */
function insideTool(runner: NodeRunner): Runner {
  return {
    ...runner,
    // Such a runner's tests can be picked only by its command line.
    canSelect: runner !== nodeTest,
    invoke(request) {
      if (runner.nodeOptions) return { args: [], options: { NODE_OPTIONS: runner.nodeOptions(request) } };
      return {
        args: [],
        options: { NODE_OPTIONS: requiring(reporter(request, "add-arguments.cjs")) },
        variables: { THROUGHLINE_ARGUMENTS: JSON.stringify([runner.name, ...valuesOf(runner.invoke(request).args)]) },
      };
    },
  };
}
