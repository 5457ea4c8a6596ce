import { html } from "hono/html";
import type { MergeConflict } from "../../../sandbox/git.ts";
import type { CheckRun, Pull, Repository } from "../../../sandbox/state.ts";
import { YOURS } from "../copy.ts";
import { conflictOf, isProposal } from "../pulls.ts";
import { form } from "./form.ts";
import type { Html } from "./layout.ts";

/** The check of a pull request, and what can be done with its branch. */
export async function mergeView(repo: Repository, issue: Pull): Promise<Html> {
  const conflict = await conflictOf(repo, issue);
  const check = repo.checkRuns.findLast(({ sha }) => sha === issue.pull.head.sha);
  return html`${check && checkView(check)}${conflict && conflictView(issue, conflict)}
${issue.closedAt === null && html`<section id="branch">${mergeForm(issue, check, conflict)}${pushForm(issue)}</section>`}`;
}

function checkView({ name, conclusion, output }: CheckRun): Html {
  const state = conclusion ?? "pending";
  return html`<article id="check" class="${state}"><header><b>${name}: ${state}</b></header><p>${output.title}</p></article>`;
}

function conflictView(issue: Pull, { paths }: MergeConflict): Html {
  const base = html`<code>${issue.pull.base.branch}</code>`;
  const next = isProposal(issue)
    ? html`edit the files above to agree with ${base}, or close this pull request`
    : html`in your own repository, merge into this branch those that you have merged here. Resolve the conflict, commit, and push again`;
  return html`<article id="conflict" class="failure"><header><b>This branch conflicts with ${base}</b></header>
<ul>${paths.map((path) => html`<li><code>${path}</code></li>`)}</ul>
<p>It cannot be merged, and no new tests run on it. <b>Next:</b> ${next}.</p></article>`;
}

function mergeForm({ number, pull }: Pull, check?: CheckRun, conflict?: MergeConflict): Html {
  const look = conflict ? "disabled" : check?.conclusion === "success" && html`class="primary"`;
  return form("merge", `${number}/merge`, html`<button ${look}>Merge into ${pull.base.branch}</button>`);
}

function pushForm({ pull: { head } }: Pull): Html | undefined {
  if (!head.branch.startsWith(YOURS)) return undefined;
  const name = head.branch.slice(YOURS.length);
  return form("push", "push", html`<button name="branch" value="${name}">Push ${name} again</button>`);
}
