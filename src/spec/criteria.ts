import type { ListItem } from "mdast";
import type { Problem, Reading } from "../core/problem.ts";
import type { Markdown } from "../core/wanted.ts";
import { hashOf } from "../thread/hash.ts";
import { descendantsOf, lineOf, oneLine, parseMarkdown, textOf } from "../thread/markdown.ts";
import { join, link, md } from "../thread/safe-text.ts";
import { itemsOf, markedKind, readOutline, type Section, sectionNamed } from "./outline.ts";
import { type ContractCriterion, type Criterion, KINDS, WEIGHTS } from "./types.ts";

export const CRITERIA_HEADING = "Acceptance criteria";

const ID = /^AC[-‐‑–_ ]?(\d+)(?!\.?\d)\s*[:.)–—-]?\s*/i;
const ATTRIBUTES = /^\(([^()]*)\)\s*:?\s*/;
const SOURCE_LABEL = "source";

export function writeCriterion({ id, kind, weight, task, text, source }: ContractCriterion): Markdown {
  const attributes = join([kind, weight, task], ", ");
  return md`**${id}** (${attributes}) ${text}${!!source && md` (${link(SOURCE_LABEL, source)})`}`;
}

/** Ids are what tests are tagged with, so in a spec or a contract each criterion states its own. */
export function readCriteria(file: Section, problems: Problem[]): ContractCriterion[] {
  return readList(file, problems, false);
}

/** Any Markdown with a list under an "Acceptance criteria" heading. A list without ids is numbered from `AC-1`. */
export function readLooseCriteria(text: string): Reading<ContractCriterion[]> {
  return readOutline(
    text,
    (file, problems) => readList(withLabelsAsHeadings(file), problems, true),
    markedKind(text) !== undefined,
  );
}

/** An issue's own criteria: a list under that heading, or else its unticked boxes. */
export function checklistIn(body: string): ContractCriterion[] | undefined {
  const boxes = descendantsOf(parseMarkdown(body).root).filter(
    (node) => node.type === "listItem" && node.checked === false,
  );
  // Templates have people tick such boxes as "I have searched for other issues".
  const texts = boxes
    .map((box) => oneLine(textOf(box)))
    .filter((text) => !/^I(?: have|'ve| am| agree| confirm)\b/.test(text));
  const loose = texts.map(
    (text, index) => ({ id: `AC-${index + 1}`, text, kind: "new", weight: "essential" }) as const,
  );
  return readLooseCriteria(body).value ?? (loose.length > 0 ? loose : undefined);
}

function readList(file: Section, problems: Problem[], mayNumber: boolean): ContractCriterion[] {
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

  const isNumberedByPlace = mayNumber && !items.some((item) => ID.test(textOf(item)));
  const criteria: ContractCriterion[] = [];
  for (const [index, item] of items.entries()) {
    const report = (message: string) => problems.push({ message, line: lineOf(item) });
    const criterion = readItem(item, isNumberedByPlace ? index + 1 : undefined, report);
    if (!criterion) continue;
    if (criteria.some(({ id }) => id === criterion.id)) report(`${criterion.id} is used twice`);
    criteria.push(criterion);
  }
  return criteria;
}

function readItem(item: ListItem, place: number | undefined, report: (message: string) => void) {
  const source = descendantsOf(item).findLast((node) => node.type === "link" && textOf(node) === SOURCE_LABEL);
  const whole = oneLine(textOf(item));
  const line = source ? whole.replace(` (${SOURCE_LABEL})`, "") : whole;
  const number = ID.exec(line)?.[1] ?? place;
  if (number === undefined) return void report("this criterion needs an unused id at its start, such as `AC-9`");

  const id = `AC-${Number(number)}`;
  const rest = line.replace(ID, "");
  const words = (ATTRIBUTES.exec(rest)?.[1] ?? "").toLowerCase().split(/[\s,;]+/);
  const kind = KINDS.find((candidate) => words.includes(candidate));
  const weight = WEIGHTS.find((candidate) => words.includes(candidate));
  const task = words.find((word) => /^t-\d+$/.test(word));
  const hasAttributes = (kind ?? weight ?? task) !== undefined;
  const unknown = words.find((word) => word !== "" && ![kind, weight, task].includes(word));
  if (hasAttributes && unknown !== undefined) {
    report(`${id}: "${unknown}" is neither its one kind (${KINDS.join(", ")}) nor its weight (${WEIGHTS.join(", ")})`);
  }
  const text = hasAttributes ? rest.replace(ATTRIBUTES, "") : rest;
  if (text === "") report(`${id} has no text`);
  return {
    id,
    text,
    kind: kind ?? "new",
    weight: weight ?? "essential",
    source: source?.type === "link" ? source.url : undefined,
    task: task?.toUpperCase(),
  } satisfies ContractCriterion;
}

/** In issues, a heading is often a bold line or a line that ends in a colon. */
function withLabelsAsHeadings(file: Section): Section {
  const nodes = file.nodes.map((node) => {
    if (node.type !== "paragraph") return node;
    const text = oneLine(textOf(node));
    const isBold = node.children.length === 1 && node.children[0]?.type === "strong";
    const depth = isBold ? (5 as const) : (6 as const);
    return isBold || /^[^.]{1,40}:$/.test(text) ? { ...node, type: "heading" as const, depth } : node;
  });
  return { ...file, nodes };
}

export function wordingOf({ text, kind }: Criterion): string {
  return hashOf([text, kind]);
}
