import { parseCommands } from "../thread/command-parser.ts";
import { commentsThatRan } from "../thread/commands.ts";
import { hashOf } from "../thread/hash.ts";
import { md } from "../thread/safe-text.ts";
import { latestEvent, type Post, postWithKey, type Thread } from "../thread/thread.ts";
import { readCriteria } from "./criteria.ts";
import { readOutline } from "./outline.ts";
import { bareTitle } from "./title.ts";
import type { Contract, ContractInForce, Plan } from "./types.ts";

export type QuickState =
  /** `request` is the comment that asked for the criteria, or 0 for a small issue, which is offered them unasked. */
  | { readonly at: "requested"; readonly request: number }
  | { readonly at: "offered" }
  | { readonly at: "edited" }
  | { readonly at: "approved"; readonly inForce: ContractInForce };

export const ON_THE_SHORT_PATH = md`### On the short path`;

export function quickKey(request: number): string {
  return `quick-${request}`;
}

/** Its being unedited is what makes it a contract, so not even its record may change. */
export function isFrozen({ record }: Post): boolean {
  return record.key.startsWith("quick-");
}

/** Where the short path stands. Nothing if it was never taken, or if `spec` has since led back to the long one. */
export function quickStateOf(
  thread: Thread,
  goal: { readonly number: number; readonly title: string },
): QuickState | undefined {
  const request =
    commentsThatRan(thread, "quick").at(-1)?.id ?? (latestEvent(thread, "concluded")?.isSmall ? 0 : undefined);
  if (request === undefined || commentsThatRan(thread, "spec").some(({ id }) => id > request)) return undefined;
  const post = postWithKey(thread, quickKey(request));
  if (!post) return { at: "requested", request };
  const criteria = post.isEdited ? undefined : readOutline(post.text, readCriteria).value;
  if (!criteria) return { at: "edited" };

  const approves = ({ id, isEdited, body }: Thread["remarks"][number]) =>
    id > post.id && (isEdited || parseCommands(body).some(({ verb }) => verb === "approve"));
  const approval = commentsThatRan(thread, "approve").find(approves);
  if (!approval) return { at: "offered" };

  const title = bareTitle(goal.title);
  const contract: Contract = {
    ...{
      issue: goal.number,
      title,
      goal: title,
      version: 1,
      sources: hashOf(post.text),
      review: `approved by ${approval.author}`,
    },
    ...{ scenarios: [], pins: [], must: [], mustNot: [] },
    criteria: criteria.map((criterion) => ({ ...criterion, task: "T-1", source: post.url })),
  };
  const plan: Plan = {
    addressed: [],
    analysis: {
      feasibility: "feasible",
      direction: "",
      files: [],
      patterns: [],
      alternatives: [],
      risks: [],
      must: [],
      mustNot: [],
    },
    stories: [],
    tasks: [
      {
        id: "T-1",
        title,
        description: "",
        proves: criteria.map(({ id }) => id),
        blockedBy: [],
        files: [],
        verification: "",
        domains: [],
        guidance: [],
      },
    ],
  };
  return { at: "approved", inForce: { contract, plan, ontology: [] } };
}
