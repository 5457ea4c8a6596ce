// Times `throughline check` against a repository's own checks, in a checkout that is installed and not yet built.
// Usage: node bench/repository-time.js FOLDER 'ITS OWN COMMANDS' [OPTIONS OF CHECK…]
import { basename, resolve } from "node:path";
import { checkIn } from "./verdicts/plant.js";
import { compareTimes } from "./verdicts/timing.js";

const [folder, own, ...options] = process.argv.slice(2);
if (!own) throw new Error("Give a folder, and the commands that check it.");
const root = resolve(folder);
await compareTimes(basename(root), { root, own, check: () => checkIn(root, [...options, "--provider", "rules"]) });
