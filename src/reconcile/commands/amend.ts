import { LABEL } from "../../core/labels.ts";
import { type Handler, needsText } from "./command.ts";

export const amend: Handler = (subject, command) => {
  if (subject.kind !== "goal") return "A contract is amended on its goal's issue.";
  const { stage, item } = subject;
  if (stage.at === "done") return "This goal is done. Open another issue.";
  if (stage.at === "building" && !stage.merged)
    return "These criteria have no spec to amend. Edit the issue, and comment `/tl quick` again.";
  // A command is answered only once, so a base branch that was read too early must not refuse it.
  const hasContract = ("merged" in stage && stage.merged) || item.labels.has(LABEL.building);
  return hasContract ? needsText(command) : "No contract is in force. An open spec takes `/tl revise`.";
};
