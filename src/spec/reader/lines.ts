import type { PhrasingContent } from "mdast";
import { oneLine, textOf } from "../../thread/markdown.ts";
import { type Entry, RANK, wordsOf } from "./entry.ts";
import { meaningOf, meaningOfName } from "./labels.ts";
import { SCENARIO_NAME, stepOf } from "./scenarios.ts";

/** One line of a paragraph. `bold` is what it opens with in bold. */
export type Line = Pick<Entry, "text" | "line" | "struck"> & { readonly bold?: string };

const BULLET = /^(?:[•◦▪▫‣⁃·●○■□◆◇▶►➤・･✓✔✅①-⑳]\uFE0F?|[–—*+-] |[-*+](?=[\p{L}`[])|\(?(?:[a-z]|[ivx]{2,4})[.)] )\s*/u;
const NUMBER = /^(?:[(（]?(\d{1,3}(?:\.\d{1,3})*)[.)）、．](?!\d)|(\d{1,3}(?:\.\d{1,3})+)(?= [\p{Lu}\p{Lo}`]))\s*/u;
const BOX = /^(?:\[ ?([xX]?) ?\](?!\()|[☐⬜]|([☑☒]))\uFE0F?\s*/u;
export const CRITERION_ID = /^[[(]?(?:AC|CA|AK|Criteri(?:on|a))[-‐‑–_ #]{0,2}\d+(?![\p{L}\d])/iu;
const FULL_LINE = 70;
/** As in "**Epic:** Faster search". */
const MAX_WORDS_IN_A_FIELD = 3;

export function linesOf(nodes: readonly PhrasingContent[], firstLine: number): Line[] {
  const lines: PhrasingContent[][] = [[]];
  for (const node of nodes) {
    const pieces = node.type === "break" ? ["", ""] : node.type === "text" ? node.value.split("\n") : undefined;
    if (!pieces) lines.at(-1)?.push(node);
    for (const [index, value] of pieces?.entries() ?? []) {
      if (index > 0) lines.push([]);
      if (value !== "") lines.at(-1)?.push({ type: "text", value });
    }
  }
  return lines.map((line, index) => lineFrom(line, firstLine + index));
}

export function lineFrom(nodes: readonly PhrasingContent[], line: number): Line {
  const read = (some: readonly PhrasingContent[]) =>
    oneLine(
      some
        .map((node) => (node.type === "image" ? "(image)" : textOf(node)))
        .join("")
        .replace(/<br ?\/?>/gi, " "),
    );
  const opening = (type: "strong" | "delete") => {
    const inner = nodes.flatMap((node) => (node.type === "strong" && type === "delete" ? node.children : [node]));
    const place = inner.findIndex((node) => node.type === type);
    const node = inner[place];
    const before = read(inner.slice(0, place)).replace(CRITERION_ID, "");
    return node?.type === type && !/\p{L}{2}|`/u.test(before) ? read(node.children) : undefined;
  };
  return { text: read(nodes), line, bold: opening("strong"), struck: opening("delete") };
}

/** A line that merely goes on from the one above is joined to it. */
export function entriesOfLines(lines: readonly Line[], opening?: Entry): Entry[] {
  const entries = opening ? [opening] : [];
  for (const line of lines.filter(({ text, struck }) => text !== "" || struck)) {
    const [entry, last] = [entryOf(line), entries.at(-1)];
    const parts = withLabelApart(entry);
    if (last && parts[0] === entry && goesOn(last, entry))
      entries[entries.length - 1] = { ...last, text: `${last.text} ${line.text}`.trim() };
    else entries.push(...parts);
  }
  return entries;
}

function goesOn(last: Entry, { form, text, rank }: Entry): boolean {
  if (last.form === "label" || last.rank === RANK.bold) return false;
  const isLowerCase = /^[\p{Ll}(`]/u.test(text);
  const isWrapped = !/[.!?。]$/.test(last.text) && (isLowerCase || last.text.length > FULL_LINE);
  if (form !== "prose") return rank === RANK.plain && isWrapped && isLowerCase && meaningOf(text) === undefined;
  if (stepOf(text) && !isLowerCase) return last.form === "item" && stepOf(last.text) !== undefined;
  return isWrapped || last.form === "item" || last.form === "point";
}

/** Without a bullet, a number or a box that was typed and that Markdown takes for text. */
export function itemOf({ text, line, struck }: Line): Entry {
  const [numbered = "", ...numbers] = NUMBER.exec(text) ?? [];
  const rest = numbered ? text.slice(numbered.length) : text.replace(BULLET, "");
  const [boxed, ...ticks] = BOX.exec(rest) ?? [];
  const box = boxed === undefined ? undefined : ticks.some(Boolean) ? "ticked" : "empty";
  return { form: "item", text: rest.replace(BOX, ""), line, struck, box, number: numbers.find(Boolean), children: [] };
}

export function isCase(text: string): boolean {
  return CRITERION_ID.test(text) || SCENARIO_NAME.test(text);
}

function entryOf(line: Line): Entry {
  const { text, bold, struck } = line;
  const item = itemOf(line);
  const isBold = bold !== undefined && !/[\p{L}\p{N}`]/u.test(text.replace(bold, "").replace(/^\P{L}+|\(.*\)/gu, ""));
  const as = (form: Entry["form"], rank?: number): Entry => ({ ...item, form, rank });

  if (isCase(item.text || (struck ?? ""))) return as("case", isBold ? RANK.bold : RANK.lineWithId);
  if (isBold && !(stepOf(text) && text.includes(" "))) return as("label", RANK.bold);
  const isName = item.text === text || /[:：]$/.test(text) ? meaningOfName(text) : meaningOfName(text) === "criteria";
  if (isName && !item.box && !stepOf(text) && !text.endsWith(".")) return as("label", RANK.plain);
  if (item.text !== text) return item;
  if (/[:：]$/.test(text)) return as("label", RANK.plain);
  const isField = wordsOf(text.replace(bold ?? "", "")).length <= MAX_WORDS_IN_A_FIELD && !/[.`]/.test(text);
  return bold === undefined || isField || stepOf(text) ? as("prose") : as("point");
}

/** "Acceptance criteria: it sorts" opens a section. "Note: it is slow" holds only its own line. */
function withLabelApart(entry: Entry): Entry[] {
  const [, name = "", text = ""] = /^([^:：`]{2,40})[:：]\s*(.+)$/.exec(entry.text) ?? [];
  const meaning = entry.rank === undefined && !entry.box ? meaningOfName(name) : undefined;
  const label = { ...entry, form: "label", text: name } as const;
  if (meaning === "criteria")
    return [
      { ...label, rank: RANK.bold },
      { ...entry, form: "item", text },
    ];
  return meaning === "aside" || meaning === "background" || meaning === "excluded"
    ? [{ ...label, children: [{ ...entry, text }] }]
    : [entry];
}
