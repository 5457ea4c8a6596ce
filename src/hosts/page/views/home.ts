import { html } from "hono/html";
import type { Issue, Repository } from "../../../sandbox/state.ts";
import { form, textBox } from "./form.ts";
import { stateBadge } from "./item.ts";
import type { Html } from "./layout.ts";

const INTRODUCTION = html`<h1>Try Throughline</h1>
<p>This is a stand-in for GitHub on your machine, with a copy of your last commit and the Throughline bot installed.
Your repository is only read, and all here is forgotten when you stop the sandbox.</p>
<details id="steps" open><summary>What to try first</summary><ol>
<li><b>Open an issue</b> below, for a small change that you want. The bot asks about what is unclear.</li>
<li><b>Answer it.</b> It proposes a spec as a pull request, which you review, edit and merge.</li>
<li><b>Push a branch</b> with the change and its tests. The bot says which of the spec's criteria they prove.</li>
</ol><p>Follow the bot's <b>Next:</b> lines, or comment <code>/tl help</code> for its commands.</p></details>`;

export function homeView({ issues }: Repository, branches: readonly string[]): Html {
  return html`${INTRODUCTION}
${issues.length > 0 && html`<section id="items"><h2>Issues and pull requests</h2><ul>${issues.toReversed().map(row)}</ul></section>`}
<section><h2>New issue</h2>${issueForm()}</section>
<section id="pushing"><h2>Pull request from your branch</h2>${pushForm(branches)}</section>`;
}

function row(issue: Issue): Html {
  const { number, title, labels } = issue;
  return html`<li id="item-${number}"><a href="${number}">#${number} ${title}</a> ${stateBadge(issue)}
${labels.map((label) => html`<span class="chip">${label}</span> `)}</li>`;
}

function issueForm(): Html {
  return form(
    "new-issue",
    "issues",
    html`<label>Title <input name="title" required></label>${textBox("Description", "body")}
<button class="primary">Open an issue, and start Throughline</button>`,
  );
}

function pushForm(branches: readonly string[]): Html {
  return form(
    "push",
    "push",
    html`<p class="hint">Commit your work on a branch of your own repository, and push it from here. Its tests run on this machine.</p>
<label>Branch <select name="branch">${branches.map((branch) => html`<option value="${branch}">${branch}</option>`)}</select></label>
<label>Pull request text <input name="body" placeholder="Closes #1"></label>
<p class="hint">Name the issue that it closes. When you push a branch again, leave this empty to keep the text.</p>
<button>Push</button>`,
  );
}
