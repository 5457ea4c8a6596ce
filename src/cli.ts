#!/usr/bin/env node
import { main } from "./hosts/cli/program.ts";

// A reader such as `head` may close the pipe early, which is no fault of ours.
process.stdout.on("error", () => process.exit());
process.exitCode = await main(process.argv);
