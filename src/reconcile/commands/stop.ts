import { LABEL } from "../../core/labels.ts";
import type { Handler } from "./command.ts";

export const stop: Handler = (subject) =>
  subject.kind === "task"
    ? `Pause its goal, issue ${subject.task.goal}, instead.`
    : [{ kind: "labels", add: [LABEL.paused], isCommanded: true }];
