import { basename } from "node:path";
import { UserError } from "../../core/errors.ts";
import { LABEL } from "../../core/labels.ts";
import { diff, readFile } from "../../sandbox/git.ts";
import { type Issue, isPull, type Pull, pullNumbered, type Repository } from "../../sandbox/state.ts";
import type { Copy } from "./copy.ts";
import { conflictOf, isEditable } from "./pulls.ts";

export type Fields = { readonly [name: string]: string };

/** Resolves to the item to go to. */
type HomeAction = (copy: Copy, fields: Fields) => Promise<number>;
type ItemAction = (copy: Copy, item: Issue, fields: Fields) => unknown;

export const HOME_ACTIONS: { readonly [name: string]: HomeAction } = {
  issues: ({ you }, { title, body = "" }) =>
    you.openIssue({ title: required(title, "a title"), body: body.trim() }, [LABEL.tracked]),
  push: ({ push }, { branch = "", body = "" }) => push(branch, body.trim()),
};

export const ITEM_ACTIONS: { readonly [name: string]: ItemAction } = {
  comment: ({ you }, { number }, { body }) => you.comment(number, required(body, "a comment")),
  review: ({ you }, { number }, { body }) =>
    you.review(number, { state: "COMMENTED", body: required(body, "what should change") }),
  label: ({ you }, { number }, { label }) => you.label(number, required(label, "a label")),
  unlabel: ({ you }, { number }, { label = "" }) => you.unlabel(number, label),
  close: ({ you }, { number }) => you.close(number),
  edit,
  commit,
  reopen,
  merge,
};

/** Only what differs is sent, since the bot goes by what an event says has changed. */
function edit({ you }: Copy, item: Issue, fields: Fields): Promise<void> {
  const [title, body] = [required(fields.title, "a title"), fields.body?.trim()];
  return you.edit(item.number, {
    title: title === item.title ? undefined : title,
    body: body === (item.body ?? "").trim() ? undefined : body,
  });
}

/** `blob` names the text that the edit began from. */
async function commit({ repo, you }: Copy, { number }: Issue, { path = "", blob, text = "" }: Fields): Promise<void> {
  const issue = pullNumbered(repo, number);
  const { base, head } = issue.pull;
  const file = (await diff(repo, base.sha, head.sha)).find((entry) => entry.path === path);
  const name = basename(path);
  if (!file || !isEditable(issue, file)) throw new UserError(`"${path}" cannot be edited in this pull request.`);
  if (file.sha !== blob)
    throw new UserError(`${name} has changed since you began. Copy what you need, press Discard, and edit it again.`);
  if (text === (await readFile(repo, head.sha, path))) throw new UserError(`You have changed nothing in ${name}.`);
  await you.push(head.branch, { [path]: text }, { message: `Edit ${name}` });
}

function reopen({ repo, you }: Copy, item: Issue): Promise<void> {
  if (isPull(item)) checkReopening(repo, item);
  return you.reopen(item.number);
}

function checkReopening({ issues, branches }: Repository, issue: Pull): void {
  const { merge, head } = issue.pull;
  if (merge) throw new UserError("A merged pull request cannot be reopened.");
  const twin = issues.find((other) => other !== issue && !other.closedAt && other.pull?.head.branch === head.branch);
  if (twin) throw new UserError(`#${twin.number} is already open for this branch.`);
  if (branches.get(head.branch) !== head.sha) throw new UserError("Its branch has changed since it was closed.");
}

async function merge({ repo, you }: Copy, { number }: Issue): Promise<void> {
  const issue = pullNumbered(repo, number);
  if (await conflictOf(repo, issue))
    throw new UserError(`This branch conflicts with ${issue.pull.base.branch}, so it cannot be merged.`);
  await you.merge(number);
}

function required(field: string | undefined, what: string): string {
  const text = field?.trim();
  if (!text) throw new UserError(`Write ${what} first.`);
  return text;
}
