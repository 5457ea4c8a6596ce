import { VERDICT } from "../../spec/outcome.ts";
import { isFrozen, quickStateOf } from "../../spec/quick.ts";
import { adopt } from "../../stages/verdict/adoption.ts";
import type { Handler } from "./command.ts";

export const approve: Handler = ({ kind, item, thread }, { remark }) => {
  if (kind === "pull") {
    const events = adopt(remark, thread);
    return typeof events === "string" ? events : [{ kind: "comment", key: VERDICT, events }];
  }
  if (kind !== "goal") return "Criteria are approved on their issue; a spec, by merging it.";
  const offer = thread.posts.findLast(isFrozen);
  if (quickStateOf(thread, item)?.at === "offered" && offer && offer.id < remark.id) return [];
  return "No criteria await approval here. `/tl quick` posts them; a spec is approved by merging it.";
};
