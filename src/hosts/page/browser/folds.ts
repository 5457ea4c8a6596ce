import { memory } from "./memory.ts";

const folds = memory<boolean>("folds");

export function saveFolds(): void {
  for (const details of document.querySelectorAll("details")) folds.set(keyOf(details), details.open);
}

export function restoreFolds(page: Document): void {
  for (const details of page.querySelectorAll("details")) details.open = folds.get(keyOf(details)) ?? details.open;
}

/** A fold in Markdown has no id, and the bot rewrites its summary, so it is known by its place in its post. */
function keyOf(details: HTMLDetailsElement): string {
  const holder = details.closest("[id]") ?? details.ownerDocument.body;
  return details.id || `${holder.id} ${Array.from(holder.querySelectorAll("details:not([id])")).indexOf(details)}`;
}
