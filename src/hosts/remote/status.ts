import type { Markdown } from "../../core/wanted.ts";
import type { GitHub } from "../../github/client.ts";
import { taskRefOf } from "../../github/sub-issues.ts";
import type { Pass } from "../../reconcile/pass.ts";
import { standing } from "../../reconcile/standing.ts";

/** What `/tl status` would answer. */
export async function statusOfItem(github: GitHub, { item, thread }: Pick<Pass, "item" | "thread">): Promise<Markdown> {
  return standing({ item, thread, task: await taskRefOf(github, item) });
}
