import { test } from "vitest";
import { simulate } from "../bench/simulation/simulate.js";

test.concurrent.for([1, 2, 3, 4, 5, 6, 7, 8])(
  "under the faults of seed %i, a journey ends as it does without any",
  async (seed, { expect }) => {
    const { expected, ending, violations, faults } = await simulate(seed);
    expect(faults.length).toBeGreaterThan(5);
    expect(expected.items[0].state).not.toBe("open");
    expect(violations).toEqual([]);
    expect(ending).toEqual(expected);
  },
);
