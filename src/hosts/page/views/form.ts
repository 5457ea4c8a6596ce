import { html } from "hono/html";
import type { Html } from "./layout.ts";

/** A draft is kept under its form's id, and the page's script puts a refusal in the `output`. */
export function form(id: string, action: string, content: Html): Html {
  return html`<form id="${id}" method="post" action="${action}" autocomplete="off">${content}<output role="alert"></output></form>`;
}

/** A parser drops the first newline of a `textarea`, so one is put before the text. */
export function textBox(label: string, name: string, text = ""): Html {
  return html`<label>${label} <textarea name="${name}">${"\n"}${text}</textarea></label>`;
}

export function editor(id: string, summary: string, action: string, fields: Html, save: string): Html {
  const buttons = html`<button class="primary">${save}</button> <button type="reset">Discard</button>`;
  return html`<details id="${id}-fold" class="editor"><summary>${summary}</summary>${form(id, action, html`${fields}${buttons}`)}</details>`;
}
