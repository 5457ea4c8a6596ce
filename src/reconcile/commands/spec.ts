import { LABEL } from "../../core/labels.ts";
import { quickStateOf } from "../../spec/quick.ts";
import { isConcluded } from "../../stages/interview/index.ts";
import { md } from "../../thread/safe-text.ts";
import { STATUS } from "../../thread/thread.ts";
import { type Handler, NOT_TRACKED } from "./command.ts";

export const spec: Handler = (subject) => {
  const { item, thread } = subject;
  if (subject.kind !== "goal") return "There is no interview going on here.";
  if (subject.stage.at === "untracked") return NOT_TRACKED;
  const shortPath = quickStateOf(thread, item);
  if (shortPath?.at === "approved") return "The criteria are approved already.";
  // The tech lead's question takes a goal back to the interview.
  const isOver = isConcluded(thread) && !item.labels.has(LABEL.interview) && !shortPath;
  return isOver
    ? "The interview is already over."
    : [{ kind: "comment", key: STATUS, text: md`### Drafting the spec` }];
};
