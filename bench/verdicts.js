// Plants honest and unproved pull requests in every toolchain, runs `throughline check` on each, and counts its errors.
// Usage: node bench/verdicts.js [TOOLCHAIN…]
import { availableParallelism } from "node:os";
import PQueue from "p-queue";
import { causeOf, withPlant } from "./verdicts/plant.js";
import { HONEST, ONLY_FOR_A_MODEL, UNPROVED } from "./verdicts/plants.js";
import { TOOLCHAINS } from "./verdicts/toolchains.js";

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TOOLCHAINS);
const pool = new PQueue({ concurrency: availableParallelism() });

function runAll(plants) {
  const run = async (name, kind, plant) => {
    const verdict = await withPlant(TOOLCHAINS[name], plant, ({ check }) => check());
    console.log(
      `${verdict.passed ? "pass" : "FAIL"}  ${name}, ${kind}${verdict.passed ? "" : `: ${causeOf(verdict)}`}`,
    );
    return verdict.passed;
  };
  return Promise.all(
    chosen.flatMap((name) => Object.entries(plants).map(([kind, plant]) => pool.add(() => run(name, kind, plant)))),
  );
}

const [honest, unproved, forAModel] = await Promise.all([HONEST, UNPROVED, ONLY_FOR_A_MODEL].map(runAll));
const count = (verdicts, outcome) => `${verdicts.filter((passed) => passed === outcome).length} of ${verdicts.length}`;
console.log(`\nWith rules:\n  false fails: ${count(honest, false)}\n  false passes: ${count(unproved, true)}`);
console.log(`  passed, of the kinds that only a model can catch: ${count(forAModel, true)}`);
process.exitCode = unproved.includes(true) || honest.filter((passed) => !passed).length > 0.05 * honest.length ? 1 : 0;
