// Plays whole journeys under seeded faults, and compares how each ends with how it ends without any.
// Usage: node bench/simulation.js [FIRST_SEED [LAST_SEED]], by default 1 to 1,000
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { execaNode } from "execa";
import PQueue from "p-queue";

/** Starting git costs more the larger a process has grown, so each plays only so many. */
const SEEDS_PER_PROCESS = 50;
const BATCH = fileURLToPath(new URL("simulation/batch.js", import.meta.url));

const [first = 1, last = process.argv.length > 2 ? first : 1_000] = process.argv.slice(2).map(Number);
const faults = new Map();
const wrong = [];
let played = 0;

async function playBatch(from) {
  const batch = execaNode(BATCH, [from, Math.min(last, from + SEEDS_PER_PROCESS - 1)], { stdio: "inherit" });
  for await (const { seed, journey, kinds, complaints } of batch.getEachMessage()) {
    played++;
    for (const kind of kinds) faults.set(kind, (faults.get(kind) ?? 0) + 1);
    if (complaints.length === 0) continue;
    wrong.push(seed);
    console.log(`Seed ${seed}, ${journey}:\n${complaints.join("\n")}\n`);
  }
  console.error(`${played} played`);
}

const pool = new PQueue({ concurrency: availableParallelism() });
const starts = Array.from(
  { length: Math.ceil((last - first + 1) / SEEDS_PER_PROCESS) },
  (_, index) => first + index * SEEDS_PER_PROCESS,
);
await Promise.all(starts.map((from) => pool.add(() => playBatch(from))));

console.log(
  `Faults: ${Array.from(faults, ([kind, count]) => `${count} ${kind}`)
    .sort((a, b) => Number.parseInt(b, 10) - Number.parseInt(a, 10))
    .join(", ")}`,
);
console.log(`${played - wrong.length} of ${played} journeys ended as they do without faults.`);
process.exitCode = wrong.length > 0 ? 1 : 0;
