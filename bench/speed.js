// Measures speed and cost against their targets, and exits with 1 if any is missed. It needs an idle machine.
// Usage: node bench/speed.js [PART…]
import { underLoad } from "./speed/load.js";
import { prompts } from "./speed/prompts.js";
import { demo, interviewRounds, journeys, sweepOf } from "./speed/requests.js";
import { tenTimesTheSize } from "./speed/sizes.js";
import { startUp } from "./speed/start-up.js";

const PARTS = {
  "start-up": startUp,
  load: underLoad,
  rounds: interviewRounds,
  prompts,
  journeys,
  demo,
  sweep: () => sweepOf(200),
  sizes: tenTimesTheSize,
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  for (const { what, figure, limit, detail } of await PARTS[name]()) {
    const isMissed = figure > limit;
    if (isMissed) process.exitCode = 1;
    console.log(
      `${isMissed ? "MISS" : "    "}  ${what}: ${figure}${detail}${limit === undefined ? "" : `, at most ${limit}`}`,
    );
  }
}
