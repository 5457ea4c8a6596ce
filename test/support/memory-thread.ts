import { raise } from "../../src/thread/escalations.ts";
import { appendEvents, emptyRecord } from "../../src/thread/record.ts";

/** A thread that takes what a stage wants, with no GitHub behind it. */
export function memoryThread() {
  const thread = { posts: [], remarks: [] };
  const labels = new Set();
  const dispatches = [];
  let clock = 0;
  const apply = (wanted) => {
    for (const thing of wanted) {
      if (thing.kind === "escalation") apply(raise(thread, "owner", thing.escalation));
      if (thing.kind === "dispatch") dispatches.push(thing.inputs);
      if (thing.kind === "labels") {
        for (const label of thing.add ?? []) labels.add(label);
        for (const label of thing.remove ?? []) labels.delete(label);
      }
      if (thing.kind !== "comment") continue;
      if (!thread.posts.some(({ record }) => record.key === thing.key))
        thread.posts.push({ id: thread.posts.length + 1, url: "", text: "", record: emptyRecord(thing.key) });
      const post = thread.posts.find(({ record }) => record.key === thing.key);
      post.record = appendEvents(post.record, thing.events ?? [], new Date(clock++));
      post.text = thing.text?.markdown ?? post.text;
    }
  };
  return { thread, labels, dispatches, apply };
}
