import type { Markdown } from "../../core/wanted.ts";
import type { GitHub } from "../../github/client.ts";
import { taskRefOf } from "../../github/sub-issues.ts";
import { standing } from "../../reconcile/standing.ts";
import { readKnownItem } from "./host.ts";

/** What `/tl status` would answer. */
export async function statusOfItem(github: GitHub, number: number): Promise<Markdown> {
  const { item, thread } = await readKnownItem(github, number);
  return standing({ item, thread, task: await taskRefOf(github, item) });
}
