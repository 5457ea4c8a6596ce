// Plays some seeds for simulation.js, and sends it what was wrong with each.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { structuredPatch } from "diff";
import { sendMessage } from "execa";
import PQueue from "p-queue";
import { simulate } from "./simulate.js";

/** A journey spends much of its time waiting for a rate limit to lift. */
const pool = new PQueue({ concurrency: 5 });
const linesOf = (ending) => JSON.stringify(ending, undefined, 1).replaceAll("\\n", "\n");

async function play(seed) {
  const { journey, expected, ending, violations, faults, exchanges, requests } = await simulate(seed);
  const complaints = [...violations];
  if (!isDeepStrictEqual(ending, expected)) {
    const { hunks } = structuredPatch("", "", linesOf(expected), linesOf(ending), "", "", { context: 0 });
    complaints.push(...hunks.flatMap(({ lines }) => lines).slice(0, 12));
  }
  // A seed fixes the dice and not the timing, so a wrong ending may not come again. Its traffic is kept.
  if (complaints.length > 0) {
    const path = join(mkdtempSync(join(tmpdir(), "throughline-simulation-")), `${seed}.jsonl`);
    writeFileSync(path, exchanges.map((exchange) => JSON.stringify(exchange)).join("\n"));
    complaints.push(`Its requests are in ${path}`);
  }
  await sendMessage({ seed, journey, kinds: faults, complaints, requests });
}

await pool.addAll(process.argv.slice(2).map((seed) => () => play(Number(seed))));
