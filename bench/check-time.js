// Times `throughline check` on an honest fix against the project's own build and test, each from a clean checkout.
// Usage: node bench/check-time.js [--through cli|action|mcp] [TOOLCHAIN…]
import { parseArgs } from "node:util";
import { INTERFACES } from "./verdicts/interfaces.js";
import { withPlant } from "./verdicts/plant.js";
import { HONEST } from "./verdicts/plants.js";
import { compareTimes } from "./verdicts/timing.js";
import { TOOLCHAINS } from "./verdicts/toolchains.js";

const SLOW = { name: "is slow", rows: [["product", 1, 1, 1]], sleep: 10 };
const REAL = { name: "AC-9.1 holds", rows: [["sum", 1, 2, 3]] };

const SHAPES = {
  "no slow test": HONEST.fix,
  "a slow test in another file": (chain) => ({ ...HONEST.fix(chain), base: chain.tests("slow", [SLOW]) }),
  "the same, and an old test is edited": (chain) => {
    const { base, change } = HONEST["table row"](chain);
    return { base: { ...base, ...chain.tests("slow", [SLOW]) }, change };
  },
  "a slow test in the changed file": (chain) => ({
    base: chain.tests("change", [SLOW], ["product", "sum"]),
    change: { ...HONEST.fix(chain).change, ...chain.tests("change", [SLOW, REAL], ["product", "sum"]) },
  }),
};

const options = { through: { type: "string", default: "cli" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
for (const name of positionals.length > 0 ? positionals : Object.keys(TOOLCHAINS)) {
  const chain = TOOLCHAINS[name];
  for (const [shape, plant] of Object.entries(SHAPES))
    await withPlant(chain, plant, async ({ root }) => {
      const check = await INTERFACES[values.through]({ root, base: "main", contract: "issue.md", issue: 9 });
      await compareTimes(`${name}, ${shape}`, { root, check, own: chain.own });
    });
}
