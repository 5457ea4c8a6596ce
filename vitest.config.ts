import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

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
      project("quick", ["test/**/*.test.ts"], { exclude: ["test/{full,model-server}/**"] }),
      project("full", ["test/{full,journeys,sandbox}/*.test.ts"], { setup: ["test/full/validate-traffic.ts"] }),
      project("model", ["test/model-server/*.test.ts"]),
    ],
  },
});
