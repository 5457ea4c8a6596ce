// Plays whole journeys under seeded faults, and compares how each ends with how it ends without any.
// Usage: node bench/simulation.js [FIRST_SEED [LAST_SEED]], by default 1 to 1,000
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { execaNode } from "execa";
import PQueue from "p-queue";
import { PLAYS } from "./simulation/simulate.js";

/** Starting git costs more the larger a process has grown, so each plays only so many. */
const SEEDS_PER_PROCESS = 25;
const BATCH = fileURLToPath(new URL("simulation/batch.js", import.meta.url));

const [first = 1, last = process.argv.length > 2 ? first : 1_000] = process.argv.slice(2).map(Number);
const faults = new Map();
const costs = new Map();
const wrong = [];
let played = 0;

async function playBatch(seeds) {
  const batch = execaNode(BATCH, seeds, { stdio: "inherit" });
  for await (const { seed, journey, kinds, complaints, requests } of batch.getEachMessage()) {
    played++;
    costs.set(journey, requests);
    for (const kind of kinds) faults.set(kind, (faults.get(kind) ?? 0) + 1);
    if (complaints.length === 0) continue;
    wrong.push(seed);
    console.log(`Seed ${seed}, ${journey}:\n${complaints.join("\n")}\n`);
  }
  console.error(`${played} played`);
}

// A process first plays its journey without faults, so it is given seeds that all pick the same one.
const batches = new Map();
for (let seed = first; seed <= last; seed++) {
  const key = `${seed % PLAYS.length} ${Math.floor((seed - first) / PLAYS.length / SEEDS_PER_PROCESS)}`;
  batches.set(key, [...(batches.get(key) ?? []), seed]);
}
await new PQueue({ concurrency: availableParallelism() }).addAll(
  Array.from(batches.values(), (seeds) => () => playBatch(seeds)),
);

for (const [journey, requests] of costs) console.log(`Without faults, ${journey}: ${requests} requests`);
console.log(
  `Faults: ${Array.from(faults, ([kind, count]) => `${count} ${kind}`)
    .sort((a, b) => Number.parseInt(b, 10) - Number.parseInt(a, 10))
    .join(", ")}`,
);
console.log(`${played - wrong.length} of ${played} journeys ended as they do without faults.`);
process.exitCode = wrong.length > 0 ? 1 : 0;
