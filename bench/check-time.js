// Times `throughline check` on an honest fix against the project's own build and test, each from a clean checkout.
// Usage: node bench/check-time.js [TOOLCHAIN…]
import { execa } from "execa";
import { withPlant } from "./verdicts/plant.js";
import { HONEST } from "./verdicts/plants.js";
import { TOOLCHAINS } from "./verdicts/toolchains.js";

const LIMIT = 1.5;
const SLOW = { name: "is slow", rows: [["product", 1, 1, 1]], sleep: 10 };
const REAL = { name: "AC-9.1 holds", rows: [["sum", 1, 2, 3]] };

const SHAPES = {
  "in another file": (chain) => ({ ...HONEST.fix(chain), base: chain.tests("slow", [SLOW]) }),
  "in the changed file": (chain) => ({
    base: chain.tests("change", [SLOW], ["product", "sum"]),
    change: { ...HONEST.fix(chain).change, ...chain.tests("change", [SLOW, REAL], ["product", "sum"]) },
  }),
};

async function seconds(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TOOLCHAINS);
for (const name of chosen) {
  for (const [shape, plant] of Object.entries(SHAPES)) {
    await withPlant(TOOLCHAINS[name], plant, async ({ root, check }) => {
      const checking = await seconds(async () => {
        if (!(await check()).passed) throw new Error(`${name}: the honest fix did not pass`);
      });
      const own = await seconds(() => execa(TOOLCHAINS[name].own, { cwd: root, shell: true, env: { CI: "true" } }));
      const ratio = checking / own;
      if (ratio > LIMIT) process.exitCode = 1;
      console.log(
        `${name}, the slow test ${shape}: ${checking.toFixed(1)} s / ${own.toFixed(1)} s = ${ratio.toFixed(2)}${ratio > LIMIT ? "  over" : ""}`,
      );
    });
  }
}
