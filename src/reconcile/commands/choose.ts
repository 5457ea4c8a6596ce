import { decide, escalationsIn, openEscalation } from "../../thread/escalations.ts";
import type { Handler } from "./command.ts";

export const choose: Handler = ({ thread }, { argument, remark }) => {
  const escalation = openEscalation(thread) ?? escalationsIn(thread).find(({ isOpen }) => isOpen);
  if (!escalation || escalation.post.id > (remark.inReview?.afterComment ?? remark.id))
    return "There is no open question to answer here.";
  const choice = escalation.choices[Number(/^\W*(\d+)\b/.exec(argument)?.[1]) - 1];
  return choice ? decide(escalation, choice, remark.author) : `Give a number from 1 to ${escalation.choices.length}.`;
};
