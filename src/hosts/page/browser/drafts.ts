import { memory } from "./memory.ts";

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** For each form, the fields that someone has changed, by name. */
const drafts = memory<{ readonly [name: string]: string }>("drafts");

/** Hidden fields are kept with a draft, since they say what it was begun from. */
export function saveDraft({ target }: Event): void {
  if (!isField(target) || !target.form) return;
  const fields = fieldsOf(target.form);
  const earlier = drafts.get(target.form.id) ?? {};
  const changed = fields.filter((field) => (field === target ? isChanged(field) : field.name in earlier));
  const kept = fields.filter((field) => changed.includes(field) || isHidden(field));
  const draft = Object.fromEntries(kept.map(({ name, value }) => [name, value]));
  drafts.set(target.form.id, kept.every(isHidden) ? undefined : draft);
}

export function restoreDrafts(): void {
  for (const form of document.forms) {
    const draft = drafts.get(form.id);
    for (const field of fieldsOf(form)) {
      const value = draft?.[field.name];
      if (value !== undefined && value !== field.value) field.value = value;
    }
  }
}

export function dropDraft(form: HTMLFormElement): void {
  drafts.set(form.id, undefined);
}

export function holdsDraft(node: Node): boolean {
  const isTextBox = node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;
  return isTextBox && node.form !== null && drafts.get(node.form.id)?.[node.name] !== undefined;
}

function fieldsOf(form: HTMLFormElement): Field[] {
  return Array.from(form.elements).filter(isField);
}

function isField(target: EventTarget | null): target is Field {
  return [HTMLInputElement, HTMLTextAreaElement, HTMLSelectElement].some((kind) => target instanceof kind);
}

function isChanged(field: Field): boolean {
  return field instanceof HTMLSelectElement || field.value !== field.defaultValue;
}

function isHidden({ type }: Field): boolean {
  return type === "hidden";
}
