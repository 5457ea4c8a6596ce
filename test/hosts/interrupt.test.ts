import { execa } from "execa";
import { expect, test } from "vitest";

const MODULE = new URL("../../dist/hosts/cli/interrupt.js", import.meta.url);

/** Signals itself while a child of its own runs, and takes a moment to clean up. */
const run = (signals: number) =>
  execa(
    "node",
    [
      "--input-type=module",
      "--eval",
      `import { setTimeout } from "node:timers/promises";
      import { execa } from "execa";
      import { untilStopped } from "${MODULE}";
      await untilStopped(async (stopped) => {
        const child = execa("cat");
        process.kill(process.pid, "SIGINT");
        await stopped;
        if (${signals} > 1) process.kill(process.pid, "SIGINT");
        await setTimeout(${signals} > 1 ? 60_000 : 100);
        child.stdin.end();
        await child;
        console.log("cleaned up");
      });`,
    ],
    { reject: false },
  );

test("Ctrl-C lets the work clean up, even while a child process runs", async () => {
  expect(await run(1)).toMatchObject({ exitCode: 0, stdout: "cleaned up" });
});

test("a second Ctrl-C does not wait for it", async () => {
  expect(await run(2)).toMatchObject({ exitCode: 2, stdout: "" });
});
