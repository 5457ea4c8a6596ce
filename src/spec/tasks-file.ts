import { type Entry, everyEntry, isStruckOut, wholeText } from "./reader/entry.ts";
import { treeOf } from "./reader/tree.ts";

/** A pull request's worth of another tool's `tasks.md`. */
export type OwnTask = {
  readonly title: string;
  readonly steps: readonly string[];
  /** The headings above it. */
  readonly context: string;
  readonly isDone: boolean;
};

type Section = { readonly title: string; readonly context: string; readonly items: readonly Entry[] };

/** Beyond this, one-line tasks are steps, and their section is the task. */
const MAX_LINES_AS_TASKS = 10;
const PHASE = /^\P{L}*(?:phase|fase|阶段|階段|フェーズ|단계) ?\d/iu;

/** Kiro's tasks have their steps under them. spec-kit and OpenSpec list dozens of one-line steps, in sections. */
export function readTasksFile(text: string): OwnTask[] {
  const all = sectionsIn(treeOf(text), "Tasks", "");
  const isNumbered = ({ number, text }: Entry) => number !== undefined || /^\W*(?:T-?)?\d/.test(text);
  // Templates end with checklists, whose boxes have no numbers.
  const numbered = all.filter(({ items }) => items.some(isNumbered));
  const sections = numbered.length > 0 ? numbered : all;
  const items = sections.flatMap(({ items, context }) => items.map((item) => ({ item, context })));
  const haveSteps =
    items.filter(({ item }) => /^\d+$/.test(item.number ?? "") && item.children.length > 0).length > items.length / 2;
  return sections.length === 1 || items.length <= MAX_LINES_AS_TASKS || haveSteps
    ? items.map(({ item, context }) => taskOf(withNumber(item), item.children, context, item))
    : sections.map(({ title, items, context }) => taskOf(title, items, context));
}

function sectionsIn(entries: readonly Entry[], title: string, context: string): Section[] {
  const isHeading = ({ form }: Entry) => form === "heading";
  const itemsIn = (some: readonly Entry[]): Entry[] =>
    some.flatMap((entry) => (entry.box ? [entry] : isHeading(entry) ? [] : itemsIn(entry.children)));
  const items = withSubTasksNested(itemsIn(entries).filter((item) => !isStruckOut(item)));
  const below = entries
    .filter(isHeading)
    .flatMap((heading) => sectionsIn(heading.children, heading.text, `${context} ${heading.text}`));
  // A phase is one task, with its "Tests" and its "Implementation".
  if (PHASE.test(title)) {
    const within = [...items, ...below.flatMap((section) => section.items)];
    return within.length > 0 ? [{ title, context, items: within }] : [];
  }
  return [...(items.length > 0 ? [{ title, context, items }] : []), ...below];
}

/** Kiro often leaves 2.1 and 2.2 level with 2. */
function withSubTasksNested(items: readonly Entry[]): Entry[] {
  const nested: Entry[] = [];
  for (const item of items) {
    const last = nested.at(-1);
    const isPart = last?.number !== undefined && withNumber(item).replace(/^\W+/, "").startsWith(`${last.number}.`);
    if (last && isPart) nested[nested.length - 1] = { ...last, children: [...last.children, item] };
    else nested.push(item);
  }
  return nested;
}

function taskOf(title: string, entries: readonly Entry[], context: string, own?: Entry): OwnTask {
  const boxes = everyEntry(own ? [own] : entries).filter(({ box }) => box);
  const steps = entries
    .filter((entry) => !isStruckOut(entry))
    .map((entry) => withNumber({ ...entry, text: wholeText(entry) }));
  return { title, steps, context, isDone: boxes.every(({ box }) => box === "ticked") };
}

function withNumber({ number, text }: Entry): string {
  return number === undefined ? text : `${number} ${text}`;
}
