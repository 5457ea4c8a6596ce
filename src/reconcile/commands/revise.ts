import { type Handler, needsText } from "./command.ts";

export const revise: Handler = (subject, command) => {
  if (subject.kind === "spec-pull")
    return subject.pull.state === "open" ? needsText(command) : "This spec is no longer open.";
  if (subject.kind !== "goal") return "Only an open spec can be revised.";
  return subject.stage.at === "planning" && subject.hasOpenSpec
    ? needsText(command)
    : "There is no open spec to revise.";
};
