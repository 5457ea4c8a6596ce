import { html } from "hono/html";
import { INCIDENT_LABEL, LABEL, URGENT_LABELS } from "../../../core/labels.ts";
import { type Issue, isPull, type Repository } from "../../../sandbox/state.ts";
import { changesView } from "./changes.ts";
import { editor, form, textBox } from "./form.ts";
import type { Html } from "./layout.ts";
import { mergeView } from "./merge.ts";
import { postsView, prose } from "./posts.ts";

/** Those that the bot acts on when a person adds them. */
const SUGGESTED_LABELS = [LABEL.tracked, LABEL.paused, LABEL.needsHuman, INCIDENT_LABEL, ...URGENT_LABELS];

export async function itemView(repo: Repository, issue: Issue): Promise<Html> {
  const { number, title, user, body, parent, blockedBy } = issue;
  const subIssues = repo.issues.filter((other) => other.parent === issue);
  return html`<h1>${title} <span class="hint">#${number}</span></h1>
<section id="facts">${stateBadge(issue)}
${links("sub-issue of", parent ? [parent] : [])}${links("blocked by", blockedBy)}${links("sub-issues", subIssues)}
${labelForms(issue)}</section>
<article id="description"><header><b>${user.login}</b> opened this</header>${prose(body || "_No description._")}${textEditor(issue)}</article>
${isPull(issue) && (await changesView(repo, issue))}
${postsView(issue)}
${isPull(issue) && (await mergeView(repo, issue))}
${replyForm(issue)}
${!issue.pull?.merge && stateForm(issue)}`;
}

export function stateBadge(issue: Issue): Html {
  const state = issue.pull?.merge ? "merged" : issue.closedAt ? "closed" : "open";
  return html`<span class="state ${state}">${state} ${kindOf(issue)}</span>`;
}

function kindOf({ pull }: Issue): string {
  return pull ? "pull request" : "issue";
}

function links(text: string, items: readonly Issue[]): Html | false {
  const anchors = items.map(({ number }) => html` <a href="${number}">#${number}</a>`);
  return items.length > 0 && html`<span>${text}${anchors}</span>`;
}

function labelForms({ number, labels }: Issue): Html {
  const chips = labels.map(
    (label) =>
      html`<span class="chip">${label} <button name="label" value="${label}" aria-label="Remove the label ${label}">×</button></span> `,
  );
  const suggestions = SUGGESTED_LABELS.filter((label) => !labels.includes(label));
  const add = html`<input name="label" list="suggestions" aria-label="New label" placeholder="New label" required>
<datalist id="suggestions">${suggestions.map((label) => html`<option value="${label}"></option>`)}</datalist>
<button>Add label</button>`;
  return html`${form("unlabel", `${number}/unlabel`, html`${chips}`)}${form("label", `${number}/label`, add)}`;
}

function textEditor({ number, title, body }: Issue): Html {
  const fields = html`<label>Title <input name="title" value="${title}" required></label>${textBox("Description", "body", body ?? "")}`;
  return editor("edit", "Edit title and description", `${number}/edit`, fields, "Save");
}

function replyForm({ number, pull, closedAt }: Issue): Html {
  const review = html`<p class="choice"><button formaction="${number}/review" aria-describedby="review-hint">Review</button>
<span id="review-hint" class="hint">Asks for changes. On a spec, the bot redrafts it from your words. Commands in a review are not run.</span></p>`;
  const commentHint = pull
    ? html`Adds to the conversation. The bot acts only on commands in it, such as <code>/tl help</code>.`
    : html`Answers the bot's questions, or gives it a command, such as <code>/tl help</code>.`;
  return form(
    "reply",
    `${number}/comment`,
    html`${textBox("Reply", "body")}
<p class="choice"><button class="primary" aria-describedby="comment-hint">Comment</button>
<span id="comment-hint" class="hint">${commentHint}</span></p>${pull && closedAt === null && review}`,
  );
}

function stateForm(issue: Issue): Html {
  const [action, verb] = issue.closedAt === null ? ["close", "Close"] : ["reopen", "Reopen"];
  const push = !issue.pull && issue.closedAt === null && html`<a href="./#pushing">Open a pull request</a>`;
  return form("state", `${issue.number}/${action}`, html`<button>${verb} this ${kindOf(issue)}</button> ${push}`);
}
