import { UserError } from "../../core/errors.ts";
import { LABEL } from "../../core/labels.ts";
import { postAsPerson } from "../../github/comments.ts";
import type { Provider } from "../../model/provider.ts";
import { reconcile } from "../../reconcile/index.ts";
import { parseCommands } from "../../thread/command-parser.ts";
import { startsWithRecord } from "../../thread/record.ts";
import { connectAsUser, readKnownItem } from "../remote/host.ts";

export type OnIssue = { readonly issue?: number; readonly reply?: string; readonly revise?: string };

/**
 * Says in the goal's thread what a person would, and makes one pass over it. Pull requests are left to the Action or
 * the App, so that no agent answers the steps of a published verdict on its own work.
 */
export async function actOnIssue(
  tool: "interview" | "spec" | "agent",
  { issue, reply, revise }: OnIssue,
  provider: Provider,
): Promise<string> {
  if (issue === undefined) throw new UserError("Give `file` for a local issue, or `issue` for one on GitHub.");
  if (
    [reply, revise].some(
      (text = "") => startsWithRecord(text) || parseCommands(text).some(({ verb }) => verb !== "choose"),
    )
  )
    throw new UserError("A reply may hold no command but `/tl choose N`.");
  const github = await connectAsUser();
  const { item, thread: before } = await readKnownItem(github, issue);
  if (item.isPull) throw new UserError(`${issue} is a pull request. Give its issue.`);

  const isNew = !item.labels.has(LABEL.tracked);
  const comments = [
    isNew && tool !== "agent" && "/tl start",
    reply,
    tool === "spec" && revise !== undefined && `/tl revise ${revise}`,
    tool === "spec" && revise === undefined && (isNew || item.labels.has(LABEL.interview)) && "/tl spec",
    tool === "agent" && "/tl agent",
  ];
  for (const text of comments) if (text) await postAsPerson(github, item, text);
  await reconcile(issue, { github, provider, environment: process.env });

  const { posts } = (await readKnownItem(github, issue)).thread;
  const news = posts.filter(({ id, text }) => before.posts.find((post) => post.id === id)?.text !== text);
  return (news.length > 0 ? news : posts.slice(-1)).map(({ text, url }) => `${text}\n\n${url}`).join("\n\n---\n\n");
}
