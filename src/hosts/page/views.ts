import { html } from "hono/html";
import { diff, patchesOf, readFile } from "../../sandbox/git.ts";
import { type Issue, isPull, type Pull, type Repository } from "../../sandbox/state.ts";
import { goalOfBranch } from "../../spec/names.ts";
import { markdownHtml } from "./markdown.ts";

type Html = ReturnType<typeof html>;

export type Frame = {
  readonly name: string;
  readonly version: string;
  readonly isBusy: boolean;
  readonly error?: string;
};

export function layout({ name, version, isBusy, error }: Frame, content: Html): Html {
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>${name} · Throughline sandbox</title><link rel="icon" href="data:,"><link rel="stylesheet" href="style.css">
<script defer src="mermaid.js"></script><script defer src="page.js"></script></head>
<body data-version="${version}">
<nav><a href="./">${name}, in the Throughline sandbox</a><output>${isBusy ? "Working…" : "Idle"}</output></nav>
${error && html`<p role="alert">${error}</p>`}${content}</body></html>`;
}

export function homeView({ issues }: Repository, branches: readonly string[]): Html {
  const rows = issues
    .toReversed()
    .map((issue) => html`<li><a href="${issue.number}">#${issue.number} ${issue.title}</a> ${badges(issue)}</li>`);
  return html`<ul>${rows}</ul>
<form method="post" action="issues"><label>Title <input name="title" required></label>
<label>Description <textarea name="body" rows="6"></textarea></label><button>Open an issue, and start Throughline</button></form>
<form method="post" action="push"><p>Commit your work on a branch of your own repository, and push it from here.</p>
<label>Branch <select name="branch">${branches.map((branch) => html`<option>${branch}</option>`)}</select></label>
<label>Pull request text; leave it empty to keep what is there <input name="body" placeholder="Closes #1"></label><button>Push</button></form>`;
}

export async function itemView(repo: Repository, issue: Issue): Promise<Html> {
  const { number, title, user, body, closedAt, parent, blockedBy } = issue;
  const reviews = (issue.pull?.reviews ?? []).map(({ id, user, body, comments }) => ({
    id,
    user,
    body: [body, ...comments.map((comment) => `\`${comment.path}:${comment.line}\` ${comment.body}`)].join("\n\n"),
  }));
  const posts = [...issue.comments, ...reviews].sort((a, b) => a.id - b.id);
  const links = (text: string, items: readonly Issue[]) =>
    items.length > 0 && html` · ${text} ${items.map((item) => html`<a href="${item.number}">#${item.number}</a> `)}`;
  const isOpenPull = isPull(issue) && closedAt === null;
  return html`<h1>${title} #${number}</h1>
<p>${badges(issue)}${links("sub-issue of", parent ? [parent] : [])}${links("blocked by", blockedBy)}${links(
    "sub-issues",
    repo.issues.filter((other) => other.parent === issue),
  )}</p>
<article><header>${user.login}</header>${markdownHtml(body ?? "")}</article>
${isPull(issue) && (await changesView(repo, issue))}
${posts.map((post) => html`<article id="issuecomment-${post.id}"><header>${post.user?.login}</header>${markdownHtml(post.body)}</article>`)}
${isPull(issue) && checkView(repo, issue)}
<form method="post" action="${number}/comment"><label>Reply <textarea name="body" rows="4"></textarea></label><button>Comment</button>
${isOpenPull && html`<button formaction="${number}/review">Review</button> <button formaction="${number}/merge">Merge</button>`}</form>`;
}

/** A spec is there to be read, so it is shown as a document and not as a diff. */
async function changesView(repo: Repository, { pull: { base, head } }: Pull): Promise<Html> {
  const [entries, patches] = [await diff(repo, base.sha, head.sha), await patchesOf(repo, base.sha, head.sha)];
  const isSpec = goalOfBranch(head.branch) !== undefined;
  const files = entries.map(async ({ path }, index) => {
    const content = isSpec
      ? markdownHtml((await readFile(repo, head.sha, path)) ?? "")
      : html`<pre>${patches[index]}</pre>`;
    return html`<details><summary>${path}</summary>${content}</details>`;
  });
  return html`<article><header>Files changed</header>${await Promise.all(files)}</article>`;
}

function checkView({ checkRuns }: Repository, { pull }: Pull): Html | undefined {
  const check = checkRuns.findLast(({ sha }) => sha === pull.head.sha);
  const state = check?.conclusion ?? "pending";
  return (
    check &&
    html`<article class="${state}"><header>${check.name}: ${state}</header><p>${check.output.title}</p></article>`
  );
}

function badges({ pull, closedAt, labels }: Issue): Html {
  const state = `${pull?.merge ? "merged" : closedAt ? "closed" : "open"} ${pull ? "pull request" : "issue"}`;
  return html`${state} ${labels.map((label) => html`<span class="label">${label}</span> `)}`;
}
