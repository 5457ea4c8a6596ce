import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CLI, percentile, row } from "./measures.js";

const RUNS = 31;
const ACTION = new URL("../../action/dist/index.mjs", import.meta.url).pathname;

/** Medians of runs that take turns, so that a busy moment slows all three alike. */
export function startUp() {
  const folder = mkdtempSync(join(tmpdir(), "throughline-bench-"));
  const env = {
    INPUT_STEP: "bot",
    INPUT_START: "false",
    GITHUB_EVENT_NAME: "issue_comment",
    GITHUB_EVENT_PATH: join(folder, "event.json"),
    GITHUB_OUTPUT: join(folder, "output"),
  };
  writeFileSync(env.GITHUB_EVENT_PATH, JSON.stringify({ issue: { number: 1, labels: [] }, comment: { body: "+1" } }));
  const timed = [["-e", "0"], [CLI, "--help"], [ACTION]].map((args) => ({ args, times: [] }));
  for (let run = 0; run < RUNS; run++) {
    for (const { args, times } of timed) {
      const started = performance.now();
      if (spawnSync(process.execPath, args, { env }).status !== 0) throw new Error(`${args[0]} failed`);
      times.push(performance.now() - started);
    }
  }
  rmSync(folder, { recursive: true });
  const [against, help, action] = timed.map(({ times }) => percentile(times, 0.5));
  return [
    row("`--help`, against `node -e 0`", help, 2.5, { against, unit: "ms" }),
    row("The Action on an irrelevant event, against the same", action, 4, { against, unit: "ms" }),
  ];
}
