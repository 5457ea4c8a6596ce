import { test } from "vitest";
import { PLAYS, simulate } from "../bench/simulation/simulate.js";

test.concurrent.for(PLAYS.map((_, index) => index + 1))(
  "under the faults of seed %i, a journey ends as it does without any",
  { timeout: 600_000 },
  async (seed, { expect }) => {
    const { expected, ending, violations, faults } = await simulate(seed);
    expect(faults.length).toBeGreaterThan(5);
    expect(expected.items[0].state).not.toBe("open");
    expect(violations).toEqual([]);
    expect(ending).toEqual(expected);
  },
);
