import { html } from "hono/html";

export type Html = ReturnType<typeof html>;

export type Frame = {
  readonly name: string;
  readonly title: string;
  readonly version: string;
  readonly isBusy: boolean;
  readonly error?: string;
};

export function head(home: string, title: string): Html {
  return html`<meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>${title} · Throughline sandbox</title>
<link rel="icon" href="data:,"><link rel="stylesheet" href="${home}style.css">`;
}

export function layout({ name, title, version, isBusy, error }: Frame, content: Html): Html {
  return html`<!doctype html>
<html lang="en"><head>${head("./", title)}
<script defer src="mermaid.js"></script><script defer src="page.js"></script></head>
<body data-version="${version}">
<nav><a href="./">${name}, in the Throughline sandbox</a><output id="status">${isBusy ? "Working…" : "Idle"}</output>
${error && html`<p role="alert">The bot failed: ${error}</p>`}</nav>
<main>${content}</main></body></html>`;
}
