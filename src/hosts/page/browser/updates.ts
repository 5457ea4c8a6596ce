import { Idiomorph } from "idiomorph";
import { holdsDraft, restoreDrafts } from "./drafts.ts";
import { restoreFolds, saveFolds } from "./folds.ts";
import { drawGraphs } from "./graphs.ts";

const POLL_MS = 1000;

export const STOPPED = "The sandbox has stopped.";

let lastUpdate = Promise.resolve();

export async function watch(): Promise<void> {
  const version = await read("version");
  if (version === undefined) showStopped();
  else if (version !== document.body.dataset.version) await refresh();
  setTimeout(watch, POLL_MS);
}

/** Updates take turns, so that a slow one cannot undo a later one. */
export function refresh(): Promise<void> {
  lastUpdate = lastUpdate.then(update).catch(reportError);
  return lastUpdate;
}

export function parsePage(markup: string): Document {
  return new DOMParser().parseFromString(markup, "text/html");
}

async function update(): Promise<void> {
  const markup = await read(location.pathname);
  if (markup === undefined) return showStopped();
  const next = parsePage(markup);
  await drawGraphs(next);
  saveFolds();
  restoreFolds(next);
  document.title = next.title;
  holdingTextBox(() => morphTo(next));
  restoreDrafts();
}

/** Changes only the nodes that differ, which is what keeps the focus, the caret and the scroll place. */
function morphTo(next: Document): void {
  Idiomorph.morph(document.body, next.body, {
    callbacks: {
      beforeNodeMorphed: (node) => !holdsDraft(node) && !isRefusal(node),
      // A text box has a style once someone has resized it.
      beforeAttributeUpdated: (name, element) => !(name === "style" && element instanceof HTMLTextAreaElement),
    },
  });
}

/** A browser holds the top of the window still, so news would push the box that one types in out of sight. */
function holdingTextBox(change: () => void): void {
  const box = document.querySelector("textarea:focus, input:focus");
  const before = box?.getBoundingClientRect();
  change();
  if (box?.isConnected && before && before.bottom > 0 && before.top < innerHeight)
    scrollBy(0, box.getBoundingClientRect().top - before.top);
}

function isRefusal(node: Node): boolean {
  return node instanceof HTMLOutputElement && node.form !== null;
}

async function read(address: string): Promise<string | undefined> {
  try {
    const response = await fetch(address);
    return response.ok ? await response.text() : undefined;
  } catch {
    return undefined;
  }
}

/** With no version, the next answer counts as news. */
function showStopped(): void {
  document.getElementById("status")?.replaceChildren(STOPPED);
  delete document.body.dataset.version;
}
