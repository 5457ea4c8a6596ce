import { ON_THE_SHORT_PATH } from "../../spec/quick.ts";
import { postWithKey, STATUS } from "../../thread/thread.ts";
import type { Handler } from "./command.ts";
import { start } from "./start.ts";

export const quick: Handler = (subject, command) => {
  if (subject.kind !== "goal") return "The short path starts on an issue.";
  const { stage } = subject;
  if (stage.at === "done" || ("merged" in stage && stage.merged)) return "This goal has a contract already.";
  const started = start(subject, command);
  if (typeof started === "string" || !postWithKey(subject.thread, STATUS)) return started;
  return [...started, { kind: "comment", key: STATUS, text: ON_THE_SHORT_PATH }];
};
