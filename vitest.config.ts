import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const common = { testTimeout: 60_000, hookTimeout: 60_000 };

export default defineConfig({
  test: {
    globalSetup: ["test/support/build.ts"],
    maxWorkers: Math.max(3, availableParallelism() - 1),
    projects: [
      {
        test: {
          ...common,
          name: "quick",
          include: ["test/**/*.test.ts"],
          exclude: ["test/full/**"],
          setupFiles: ["test/support/clean-environment.ts"],
        },
      },
      {
        test: {
          ...common,
          name: "full",
          include: ["test/full/*.test.ts", "test/journeys/*.test.ts", "test/sandbox/*.test.ts"],
          setupFiles: ["test/support/clean-environment.ts", "test/full/validate-traffic.ts"],
        },
      },
    ],
  },
});
