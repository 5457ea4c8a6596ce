import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** These start processes or play journeys, which takes time. Of them, `npm test` has only the few named below. */
const SLOW = ["test/{full,hosts,journeys,runner}/*.test.ts", "test/{cost,limits,simulation,traps}.test.ts"];
const QUICK_ENOUGH = [
  "test/journeys/{half-way,quick}.test.ts",
  "test/hosts/{checks-job,interrupt,queue,release,workflows}.test.ts",
];

function project(name: string, include: string[], { exclude = [] as string[], setup = [] as string[] } = {}) {
  const setupFiles = ["test/support/clean-environment.ts", ...setup];
  return {
    test: {
      name,
      include,
      exclude: ["**/node_modules/**", ...exclude],
      setupFiles,
      testTimeout: 120_000,
      hookTimeout: 120_000,
    },
  };
}

export default defineConfig({
  test: {
    globalSetup: ["test/support/build.ts"],
    // Most tests spend their time waiting for git or for a test runner.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    projects: [
      project("units", ["test/**/*.test.ts"], { exclude: [...SLOW, "test/model-server/**"] }),
      project("few", QUICK_ENOUGH),
      project("full", [...SLOW, "test/sandbox/*.test.ts"], { setup: ["test/full/validate-traffic.ts"] }),
      project("model", ["test/model-server/*.test.ts"]),
    ],
  },
});
