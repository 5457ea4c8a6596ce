import { expect, test } from "vitest";
import { causeOf, withPlant } from "../../bench/verdicts/plant.js";
import { HONEST } from "../../bench/verdicts/plants.js";
import { TOOLCHAINS } from "../../bench/verdicts/toolchains.js";

/** Each toolchain's assertion, and a loop around it. `spread(5, 2)` is 9, and an empty `spread` breaks the division. */
const LOOPS = {
  pytest: [/assert spread.*/, (line, n) => `for _ in range(${n} // spread(5, 2)): ${line}`],
  go: [/t\.Run\([\s\S]*?\n\t\}\)/, (line, n) => `for i := 0; i < ${n} / Spread(5, 2); i++ {\n${line}\n}`],
  cargo: [/assert_eq!.*/, (line, n) => `for _ in 0..Some(${n}).unwrap() / spread(5, 2) { ${line} }`],
  maven: [/assertEquals.*/, (line, n) => `for (int i = 0; i < ${n} / Calc.spread(5, 2); i++) ${line}`],
};

test.each(Object.keys(LOOPS))("under %s, assertions in a loop count if it runs", { timeout: 300_000 }, async (name) => {
  const [assertion, around] = LOOPS[name];
  const causeWith = async (n) => {
    const plant = (chain) => {
      const { base, change } = HONEST.feature(chain);
      const looped = Object.entries(change).map(([path, text]) => [
        path,
        text.replace(assertion, (line) => around(line, n)),
      ]);
      return { base, change: Object.fromEntries(looped) };
    };
    return causeOf(await withPlant(TOOLCHAINS[name], plant, ({ check }) => check()));
  };
  expect(await causeWith(9)).toBe("");
  expect(await causeWith(0)).toMatch(/loops that never run/);
});
