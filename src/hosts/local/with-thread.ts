import type { Provider } from "../../model/provider.ts";
import { rootOf, workingTree } from "../../runner/local-repo.ts";
import { type LocalGoal, reply } from "./goal.ts";
import { readIssueFile } from "./issue-file.ts";
import { openLocalThread } from "./local-thread.ts";
import { surroundingsOf } from "./surroundings.ts";

type Visit = { readonly file: string; readonly reply?: string; readonly provider: Provider | undefined };

/** The thread is saved however the work ends, so that no reply and no paid answer is lost. */
export async function withLocalThread<T>(
  { file, reply: text, provider }: Visit,
  work: (goal: LocalGoal) => Promise<T>,
): Promise<T> {
  const issue = await readIssueFile(file);
  const root = await rootOf(".");
  const local = await openLocalThread(`${file.replace(/\.\w+$/, "")}.thread.json`);
  const goal = { ...(await surroundingsOf(workingTree(root), provider)), root, issue, local };
  const { remarks, posts } = local.thread;
  const isRepeated =
    remarks.at(-1)?.body === text && (remarks.at(-1)?.id ?? 0) > (posts.findLast((post) => post.text !== "")?.id ?? 0);
  if (text !== undefined && !isRepeated) reply(goal, text);
  try {
    return await work(goal);
  } finally {
    await local.save();
  }
}
