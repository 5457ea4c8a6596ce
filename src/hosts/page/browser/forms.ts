import { dropDraft } from "./drafts.ts";
import { parsePage, refresh, STOPPED } from "./updates.ts";

const sending = new WeakSet<HTMLFormElement>();

/** Posts a form without leaving the page, so that a refusal costs nothing that was typed. */
export async function send(event: SubmitEvent): Promise<void> {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement)) return;
  event.preventDefault();
  if (sending.has(form)) return;

  sending.add(form);
  const typed = encode(form).toString();
  const action = submitter?.getAttribute("formaction") ?? form.action;
  const response = await fetch(action, { method: "POST", body: encode(form, submitter) }).catch(() => undefined);
  sending.delete(form);
  showRefusal(form, await refusalIn(response));
  if (!response?.ok) return;

  // Whatever was typed while the form was on its way has not been posted.
  if (encode(form).toString() === typed) form.reset();
  if (new URL(response.url).pathname !== location.pathname) location.assign(response.url);
}

/** Follows the reset of a form, by its Discard button or once it is posted. */
export function discard({ target: form }: Event): void {
  if (!(form instanceof HTMLFormElement)) return;
  dropDraft(form);
  form.closest("details")?.removeAttribute("open");
  void refresh();
}

function encode(form: HTMLFormElement, submitter?: HTMLElement | null): URLSearchParams {
  return new URLSearchParams(Array.from(new FormData(form, submitter), ([name, value]) => [name, String(value)]));
}

async function refusalIn(response: Response | undefined): Promise<string> {
  if (response?.ok) return "";
  const alert = response && parsePage(await response.text()).querySelector("[role=alert]");
  return alert?.textContent ?? STOPPED;
}

function showRefusal(form: HTMLFormElement, message: string): void {
  const output = form.querySelector("output");
  if (!output) return;
  output.value = message;
  if (message) output.scrollIntoView({ block: "nearest" });
}
