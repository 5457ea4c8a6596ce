import { MODES } from "../../core/events.ts";
import { type Handler, NOT_TRACKED } from "./command.ts";

export const mode: Handler = (subject, { argument }) => {
  if (subject.kind !== "goal") return "The mode is set on a goal's issue.";
  if (subject.stage.at === "untracked") return NOT_TRACKED;
  const chosen = MODES.find((name) => name === /\p{L}+/u.exec(argument.toLowerCase())?.[0]);
  return chosen
    ? [{ kind: "record", events: [{ type: "mode", mode: chosen }] }]
    : "Say which: `solo`, `team` or `auto`.";
};
