import { VERDICT } from "../../spec/outcome.ts";
import { tie as eventsOf } from "../../stages/verdict/ties.ts";
import type { Handler } from "./command.ts";

export const tie: Handler = (subject, command) => {
  if (subject.kind !== "pull") return "A test is tied on the pull request that has it.";
  const events = eventsOf(command, subject.thread, subject.pull.author?.login);
  return typeof events === "string" ? events : [{ kind: "comment", key: VERDICT, events }];
};
