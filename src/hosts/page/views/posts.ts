import { html } from "hono/html";
import type { Comment, Issue, Reaction, Review } from "../../../sandbox/state.ts";
import { markdownHtml } from "../markdown.ts";
import type { Html } from "./layout.ts";

/** The bot's two reactions, and what it means by each. */
const REACTIONS: { readonly [content: string]: string } = {
  "+1": "👍 The bot ran this command",
  eyes: "👀 The bot replied to this command",
};

export function prose(markdown: string): Html {
  return html`<div class="prose">${markdownHtml(markdown)}</div>`;
}

export function postsView({ comments, pull }: Issue): Html[] {
  return [...comments, ...(pull?.reviews ?? [])]
    .sort((a, b) => a.id - b.id)
    .map((post) => ("reactions" in post ? commentView(post) : reviewView(post)));
}

function commentView({ id, user, body, reactions }: Comment): Html {
  return html`<article id="issuecomment-${id}"><header><b>${user?.login}</b> commented</header>${prose(body)}
${reactions.length > 0 && html`<footer>${reactions.map(reactionView)}</footer>`}</article>`;
}

function reactionView({ content }: Reaction): Html {
  return html`<span class="reaction">${REACTIONS[content] ?? content}</span> `;
}

function reviewView({ id, user, body, comments }: Review): Html {
  const notes = comments.map(
    (note) =>
      html`<blockquote id="discussion_r${note.id}"><code>${note.path}:${note.line}</code>${prose(note.body)}</blockquote>`,
  );
  return html`<article id="pullrequestreview-${id}"><header><b>${user.login}</b> reviewed</header>${prose(body)}${notes}</article>`;
}
