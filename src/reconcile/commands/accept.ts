import { VERDICT } from "../../spec/outcome.ts";
import { accept as eventsOf } from "../../stages/verdict/acceptance.ts";
import { boundIssues } from "../pull/facts.ts";
import type { Handler } from "./command.ts";

export const accept: Handler = (subject, command) => {
  if (subject.kind !== "pull") return "Criteria are accepted on the pull request that is held to them.";
  const { thread, changes, pull, closes } = subject;
  const events = eventsOf(command, {
    thread,
    changes,
    author: pull.author?.login,
    closed: closes,
    bound: boundIssues(subject),
  });
  return typeof events === "string" ? events : [{ kind: "comment", key: VERDICT, events }];
};
