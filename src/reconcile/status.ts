import type { Issue, TaskRef } from "../core/items.ts";
import { LABEL } from "../core/labels.ts";
import type { Markdown } from "../core/wanted.ts";
import { VERDICT } from "../spec/outcome.ts";
import { openEscalation } from "../thread/escalations.ts";
import { blocks, code, link, md } from "../thread/safe-text.ts";
import { type Post, postWithKey, STATUS, type Thread } from "../thread/thread.ts";
import { isObstructed, NOTICE } from "./notice.ts";

/** The answer to `status`: the headline and next step of whichever comment now matters most. */
export function statusOf({ item, thread, task }: { item: Issue; thread: Thread; task?: TaskRef }): Markdown {
  const escalation = openEscalation(thread);
  const start = code("/tl start");
  if (escalation && escalation.chosen === undefined) return digest(escalation.post);
  if (item.labels.has(LABEL.paused)) return md`This is paused. **Next:** comment ${start} to resume.`;
  if (item.labels.has(LABEL.needsHuman))
    return md`This is halted. **Next:** remove the label ${code(LABEL.needsHuman)} to resume.`;

  if (task) {
    const next = item.labels.has(LABEL.ready) ? "open a pull request that closes it" : "finish the tasks that block it";
    return md`This is task ${task.task} of #${task.goal}. ${item.isOpen ? md`**Next:** ${next}.` : "It is closed."}`;
  }
  if (!item.isPull && !item.labels.has(LABEL.tracked))
    return md`This issue is not tracked. **Next:** comment ${start} to begin.`;

  const post = isObstructed(thread)
    ? postWithKey(thread, NOTICE)
    : item.labels.has(LABEL.interview)
      ? (thread.posts.findLast(({ record }) => record.key.startsWith("round-")) ?? postWithKey(thread, STATUS))
      : postWithKey(thread, item.isPull ? VERDICT : STATUS);
  if (post) return digest(post);
  return item.isPull
    ? md`No contract applies: this pull request closes no tracked issue. ${code("/tl verify")} posts its report.`
    : md`Nothing has begun here. **Next:** someone with triage rights comments ${start} on the open issue.`;
}

function digest({ text, url }: Post): Markdown {
  const paragraphs = text.split("\n\n");
  const headline = paragraphs[0]?.replace(/^#+ /, "") ?? "";
  const next = paragraphs.find((paragraph) => paragraph.startsWith("**Next:** "));
  return blocks(md`${{ markdown: headline }} (${link("details", url)}).`, next !== undefined && { markdown: next });
}
