import type { Item } from "../core/items.ts";
import type { Wanted } from "../core/wanted.ts";
import { VERDICT } from "../spec/outcome.ts";
import { postWithKey } from "../thread/thread.ts";
import { isShown, writeCheck } from "./checks.ts";
import { deleteComment, isPosted, writeComment, writeReaction } from "./comments.ts";
import { runAgain } from "./dispatch.ts";
import { labelsToChange, writeLabels, writeState } from "./issues.ts";
import { unposted, writeReview } from "./reviews.ts";
import type { Snapshot } from "./snapshot.ts";
import { subIssuesOf, writeSubIssue } from "./sub-issues.ts";

export type Write = () => Promise<unknown>;

type OnAnItem = Exclude<Wanted, { kind: "record" | "wake" | "again" | "escalation" | "pull-request" | "dispatch" }>;

/** The write that makes an item as it is wanted, and notes that in the snapshot. Nothing if it is so already. */
export async function writeFor(snapshot: Snapshot, item: Item, wanted: OnAnItem): Promise<Write | undefined> {
  const { github, noteItem } = snapshot;
  const { pull } = item;
  switch (wanted.kind) {
    case "comment": {
      const thread = await snapshot.thread(item);
      const post = postWithKey(thread, wanted.key);
      if (isPosted(post, wanted)) return undefined;
      return async () => {
        const posts = [
          ...thread.posts.filter((other) => other !== post),
          await writeComment(github, item, post, wanted),
        ];
        snapshot.noteThread(item, { ...thread, posts: posts.sort((a, b) => a.id - b.id) });
      };
    }
    case "labels": {
      const { add, remove } = labelsToChange(item, wanted);
      return add.length + remove.length > 0 ? () => writeLabels(github, item, wanted).then(noteItem) : undefined;
    }
    case "state":
      if (item.isOpen === (wanted.state === "open")) return undefined;
      return () => writeState(github, item, wanted.state).then(noteItem);
    case "check": {
      if (!pull || isShown(github, pull.check, wanted)) return undefined;
      const url = postWithKey(await snapshot.thread(item), VERDICT)?.url ?? github.runUrl;
      return async () =>
        noteItem({ ...item, pull: { ...pull, check: await writeCheck(github, wanted, pull.check, url) } });
    }
    case "review":
      if (!pull || (await unposted(github, pull, wanted)).length === 0) return undefined;
      return () => writeReview(github, pull, wanted);
    case "sub-issue":
      if (!wanted.isAmended && (await subIssuesOf(snapshot, item)).has(wanted.task)) return undefined;
      return () => writeSubIssue(snapshot, item, wanted);
    case "rerun":
      return () => runAgain(github, wanted.id);
    case "reaction":
      return () => writeReaction(github, wanted.comment, wanted.content);
    case "deletion":
      return () => deleteComment(github, wanted.comment);
  }
}
