import { VERDICT } from "../../spec/outcome.ts";
import { tie as eventsOf } from "../../stages/verdict/ties.ts";
import type { Handler } from "./command.ts";

export const tie: Handler = ({ kind, thread }, command) => {
  if (kind !== "pull") return "A test is tied on the pull request that has it.";
  const events = eventsOf(command, thread);
  return typeof events === "string" ? events : [{ kind: "comment", key: VERDICT, events }];
};
