import { type Handler, NOT_TRACKED } from "./command.ts";

export const abort: Handler = (subject) => {
  if (subject.kind !== "goal") return "A goal is aborted on its own issue.";
  if (subject.stage.at === "done") return "This goal is done.";
  return subject.stage.at === "untracked" ? NOT_TRACKED : [];
};
