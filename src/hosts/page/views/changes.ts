import { createHash } from "node:crypto";
import { basename } from "node:path";
import { html } from "hono/html";
import { commitsBetween, type DiffEntry, diff, patchesOf, readFile } from "../../../sandbox/git.ts";
import type { Pull, Repository } from "../../../sandbox/state.ts";
import { isEditable, isProposal } from "../pulls.ts";
import { editor, textBox } from "./form.ts";
import type { Html } from "./layout.ts";
import { prose } from "./posts.ts";

const FRONT_MATTER = /^---\n([\s\S]*?)\n---\n/;
const LINE_CLASSES: { readonly [sign: string]: string } = { "+": "added", "-": "removed", "@": "hint" };

/** A proposal is there to be read, so it is shown as documents and not as a diff. */
export async function changesView(repo: Repository, issue: Pull): Promise<Html> {
  const { base, head } = issue.pull;
  const [entries, patches] = [await diff(repo, base.sha, head.sha), await patchesOf(repo, base.sha, head.sha)];
  const files = entries.map(async (entry, index) => {
    const content = isProposal(issue) ? await documentView(repo, issue, entry) : patchView(patches[index]);
    return html`<details id="file-${idOf(entry)}" class="file"><summary>${entry.path}</summary>${content}</details>`;
  });
  const commits = (await commitsBetween(repo, base.sha, head.sha)).map(
    ({ sha, author, subject }) => html`<li><code>${sha.slice(0, 7)}</code> ${subject}, by ${author}</li>`,
  );
  return html`<article id="changes"><header><b>Files changed</b> on <code>${head.branch}</code></header>${await Promise.all(files)}
<details id="commits"><summary class="hint">Commits: ${commits.length}</summary><ol>${commits}</ol></details></article>`;
}

async function documentView(repo: Repository, issue: Pull, entry: DiffEntry): Promise<Html> {
  const text = (await readFile(repo, issue.pull.head.sha, entry.path)) ?? "";
  const frontMatter = FRONT_MATTER.exec(text)?.[1];
  return html`${isEditable(issue, entry) && fileEditor(issue, entry, text)}
${frontMatter && html`<pre>${frontMatter}</pre>`}${prose(text.replace(FRONT_MATTER, ""))}`;
}

function fileEditor({ number }: Pull, entry: DiffEntry, text: string): Html {
  const name = basename(entry.path);
  const fields = html`<input type="hidden" name="path" value="${entry.path}"><input type="hidden" name="blob" value="${entry.sha}">
${textBox(`Text of ${name}`, "text", text)}`;
  return editor(`edit-${idOf(entry)}`, `Edit ${name}`, `${number}/commit`, fields, "Commit to this branch");
}

function patchView(patch: string | undefined): Html {
  if (patch === undefined)
    return html`<p class="hint">No lines to show: the file is binary, very large, empty or only renamed.</p>`;
  const lines = patch.split("\n").map((line) => html`<span class="${LINE_CLASSES[line.charAt(0)]}">${line}\n</span>`);
  return html`<pre class="patch">${lines}</pre>`;
}

function idOf({ path }: DiffEntry): string {
  return createHash("sha256").update(path).digest("hex").slice(0, 12);
}
