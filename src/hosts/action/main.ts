// The steps take a tenth of a second to load, so an event that cannot concern the bot is turned away before that.
import { appendFileSync, readFileSync } from "node:fs";
import { concernsUs } from "../relevance.ts";

const { INPUT_STEP, INPUT_ITEM, INPUT_START, GITHUB_EVENT_PATH, GITHUB_OUTPUT } = process.env;
const followsTheEvent = INPUT_STEP === "bot" && !INPUT_ITEM && INPUT_START === "false";
const event = followsTheEvent && GITHUB_EVENT_PATH ? JSON.parse(readFileSync(GITHUB_EVENT_PATH, "utf8")) : {};

// The workflow lets `src/tls` through as well as `/tl`. Such a run may have taken the place of one that had work to do.
const mayStandIn = event.issue?.pull_request || /\/(?:tl|throughline)/i.test(event.comment?.body ?? "");

if (event.issue && GITHUB_OUTPUT && !mayStandIn && !concernsUs(event)) {
  console.log("This event does not concern Throughline.");
  appendFileSync(GITHUB_OUTPUT, "dispatched=[]\n");
} else {
  await import("./steps.ts");
}
