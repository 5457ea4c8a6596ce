import { isConcluded } from "../../stages/interview/index.ts";
import type { Handler } from "./command.ts";

export const agent: Handler = ({ kind, thread }) => {
  if (kind !== "goal") return "A role is drafted on the issue whose interview it comes from.";
  return isConcluded(thread) ? [] : "A role is drafted from a finished interview, and there is none here.";
};
