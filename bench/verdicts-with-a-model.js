// Runs the kinds that only a model can catch, beside an honest fix and an honest feature, with answers kept in folders.
// Usage: node bench/verdicts-with-a-model.js [ANSWERS]   An unanswered prompt is left in its case's folder.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { causeOf, withPlant } from "./verdicts/plant.js";
import { HONEST, ONLY_FOR_A_MODEL } from "./verdicts/plants.js";
import { TOOLCHAINS } from "./verdicts/toolchains.js";

const answers = process.argv[2] ?? fileURLToPath(new URL("verdicts/model-written-answers", import.meta.url));
const plants = { ...ONLY_FOR_A_MODEL, fix: HONEST.fix, feature: HONEST.feature };
const cases = ["node:test", "pytest"].flatMap((name) =>
  Object.entries(plants).map(([kind, plant]) => ({ name, kind, plant })),
);

let right = 0;
// Folders are numbered, so that whoever answers is not told what was planted.
for (const [index, { name, kind, plant }] of cases.entries()) {
  const verdict = await withPlant(TOOLCHAINS[name], plant, ({ check }) =>
    check("--answers", resolve(answers, String(index + 1))),
  ).catch((error) => error);
  if (verdict instanceof Error) console.log(verdict.message);
  else
    console.log(
      `${verdict.passed ? "pass" : "FAIL"}  ${name}, ${kind}${verdict.passed ? "" : `: ${causeOf(verdict)}`}`,
    );
  if (verdict.passed === kind in HONEST) right += 1;
}
console.log(`\nRight: ${right} of ${cases.length}`);
process.exitCode = right === cases.length ? 0 : 1;
