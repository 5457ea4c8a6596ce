import type { ListItem } from "mdast";
import { KINDS, WEIGHTS } from "../core/events.ts";
import type { Problem } from "../core/problem.ts";
import type { Markdown } from "../core/wanted.ts";
import { hashOf } from "../thread/hash.ts";
import { descendantsOf, lineOf, oneLine, textOf } from "../thread/markdown.ts";
import { join, link, md } from "../thread/safe-text.ts";
import { itemsOf, type Section, sectionNamed } from "./outline.ts";
import { type LeftOut, listingIn } from "./reader/index.ts";
import { treeOfNodes } from "./reader/tree.ts";
import type { ContractCriterion, Criterion } from "./types.ts";

export const CRITERIA_HEADING = "Acceptance criteria";

const ID = /^(?:AC[-‐‑–_ ]?(\d+)(?!\.?\d)|\[AC[-‐‑–_ ]?(\d+)\])\s*[:.)–—-]?\s*/i;
const ATTRIBUTES = /^\(([^()]*)\)\s*:?\s*/;
const SOURCE_LABEL = "source";

export function writeCriterion({ id, kind, weight, task, text, source }: ContractCriterion): Markdown {
  const attributes = join([kind, weight, task], ", ");
  return md`**${id}** (${attributes}) ${text}${!!source && md` (${link(SOURCE_LABEL, source)})`}`;
}

/** The criteria in a text that we wrote. Ids are what tests are tagged with, so each is a list item that states its own. */
export function readCriteria(file: Section, problems: Problem[]): ContractCriterion[] {
  const section = sectionNamed(file, CRITERIA_HEADING);
  const items = itemsOf(section).filter((item) => oneLine(textOf(item)) !== "");
  if (items.length === 0) {
    problems.push({ message: `needs a list under a \`## ${CRITERIA_HEADING}\` heading`, line: section.line });
  }
  for (const node of section.nodes) {
    if (node.type !== "list" && node.type !== "heading" && ID.test(textOf(node).replace(/^[\s`•*-]+/, ""))) {
      problems.push({ message: "a criterion must be a list item: start its line with `- `", line: lineOf(node) });
    }
  }

  const criteria: ContractCriterion[] = [];
  for (const item of items) {
    const report = (message: string) => problems.push({ message, line: lineOf(item) });
    const criterion = readItem(item, report);
    if (!criterion) continue;
    if (criteria.some(({ id }) => id === criterion.id)) report(`${criterion.id} is used twice`);
    criteria.push(criterion);
  }
  return criteria;
}

/** What somebody has added to those criteria in another form, such as a table. */
export function straysAmongCriteria(file: Section): LeftOut[] {
  const others = sectionNamed(file, CRITERIA_HEADING).nodes.filter(({ type }) => type !== "list" && type !== "heading");
  return listingIn(treeOfNodes(others, ""), "answer")
    .listed.filter(({ isStruck }) => !isStruck)
    .map(({ text, line }) => ({ text, line, reason: "in this file a criterion is a list item with an id" }));
}

/** Splits `AC-2 (keep, essential) text` into its parts, of which only the text must be there. */
export function partsOf(line: string) {
  const [, plain, bracketed] = ID.exec(line) ?? [];
  const rest = line.replace(ID, "");
  const words = (ATTRIBUTES.exec(rest)?.[1] ?? "").toLowerCase().split(/[\s,;]+/);
  const kind = KINDS.find((candidate) => words.includes(candidate));
  const weight = WEIGHTS.find((candidate) => words.includes(candidate));
  const task = words.find((word) => /^t-\d+$/.test(word));
  const number = (plain ?? bracketed) === undefined ? undefined : Number(plain ?? bracketed);
  if ((kind ?? weight ?? task) === undefined) return { number, text: rest };
  const unknown = words.find((word) => word !== "" && ![kind, weight, task].includes(word));
  if (unknown === undefined)
    return { number, text: rest.replace(ATTRIBUTES, ""), kind, weight, task: task?.toUpperCase() };
  const fault = `"${unknown}" is neither its one kind (${KINDS.join(", ")}) nor its weight (${WEIGHTS.join(", ")})`;
  return { number, text: rest, fault };
}

function readItem(item: ListItem, report: (message: string) => void): ContractCriterion | undefined {
  const source = descendantsOf(item).findLast((node) => node.type === "link" && textOf(node) === SOURCE_LABEL);
  const whole = oneLine(textOf(item));
  const parts = partsOf(source ? whole.replace(` (${SOURCE_LABEL})`, "") : whole);
  const { number, text, kind = "new", weight = "essential", task, fault } = parts;
  if (number === undefined) return void report("this criterion needs an unused id at its start, such as `AC-9`");

  const id = `AC-${number}`;
  if (fault) report(`${id}: ${fault}`);
  if (text === "") report(`${id} has no text`);
  return { id, text, kind, weight, source: source?.type === "link" ? source.url : undefined, task };
}

export function wordingOf({ text, kind }: Criterion): string {
  return hashOf([text, kind]);
}
