import { html } from "hono/html";
import { type Html, head } from "./layout.ts";

const TYPED_FIELDS = ["title", "body", "text", "label"];

/** The page's script shows the alert beside the form. Without the script, this page hands back what was typed. */
export function errorPage(home: string, message: string, sent: { readonly [name: string]: unknown } = {}): Html {
  const typed = TYPED_FIELDS.map((name) => sent[name]).filter((text) => typeof text === "string" && text.trim());
  return html`<!doctype html>
<html lang="en"><head>${head(home, "That did not work")}</head>
<body><main><h1>That did not work</h1><p role="alert">${message}</p>
${typed.length > 0 && html`<p>What you typed:</p>${typed.map((text) => html`<pre class="typed">${text}</pre>`)}`}
<p><a href="${home}">Go to the sandbox's home page</a></p></main></body></html>`;
}
