import { UserError } from "../core/errors.ts";
import { LABEL } from "../core/labels.ts";
import { readPull } from "../github/pulls.ts";
import { MAX_THREAD_CHARACTERS } from "../github/read-thread.ts";
import { md } from "../thread/safe-text.ts";
import { apply } from "./apply.ts";
import type { Pass } from "./pass.ts";
import { work } from "./work.ts";

/** What is unread may take back what was read, so nothing is done, and no earlier green is left standing. */
export async function refuseLongThread(pass: Pass): Promise<void> {
  const { github, item, thread } = pass;
  const reason = `The participants' comments are over the limit of ${MAX_THREAD_CHARACTERS.toLocaleString("en")} characters. Delete or shorten some.`;
  if (item.isPull) {
    const { head } = await readPull(github, item.number);
    await apply(pass, [
      {
        kind: "check",
        commit: head.commit,
        state: "failure",
        title: "The thread is too long to read",
        summary: md`${reason}`,
      },
    ]);
  }
  if (thread.posts.length > 0 || item.labels.has(LABEL.tracked))
    await work(pass, () => Promise.reject(new UserError(reason)));
}
