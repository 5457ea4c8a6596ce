import { type Entry, isStruckOut, wholeText, withLead, wordsOf } from "./entry.ts";
import { isMarkedOptional } from "./labels.ts";
import { isCase } from "./lines.ts";
import { SCENARIO_NAME, stepOf, withScenariosJoined } from "./scenarios.ts";

/** One thing to prove. */
export type Case = Pick<Entry, "text" | "line" | "number"> & {
  readonly isStruck: boolean;
  readonly isOptional: boolean;
};

export const OFFERS_A_CHOICE =
  /\b(?:either|one of|any of|options|possibilities|alternatives)\b.*:$|^(?:either|or)$|\bor:?$/i;
const MAX_WORDS_IN_A_NAME = 3;

/** An item is one case with all that stands under it, unless it only introduces cases that each need their own proof. */
export function casesOf(entry: Entry, lead = ""): Case[] {
  const children = withScenariosJoined(withCodeJoined(entry.children));
  const { line, number } = entry;
  const isOptional = isMarkedOptional(entry.text);
  if (isStruckOut(entry)) return [{ text: entry.text, line, number, isStruck: true, isOptional }];
  if (!introduces(entry, children))
    return [{ text: withLead(lead, wholeText({ ...entry, children })), line, number, isStruck: false, isOptional }];
  return children
    .flatMap((child) => casesOf(child, withLead(lead, entry.text)))
    .map((found) => ({ ...found, isOptional: isOptional || found.isOptional }));
}

/** An example in a block of code belongs to the words above it. */
export function withCodeJoined(entries: readonly Entry[]): Entry[] {
  const joined: Entry[] = [];
  for (const entry of entries) {
    const isExample = entry.form === "label" && /^(?:examples?|e\.g\.|for example)\W*$/i.test(entry.text);
    const last = entry.form === "code" || isExample ? joined.pop() : undefined;
    joined.push(last ? { ...last, children: [...last.children, entry] } : entry);
  }
  return joined;
}

/** What has a number or an id stays one, since people refer to it by that. */
function introduces({ text, number, form }: Entry, children: readonly Entry[]): boolean {
  if (children.length === 0 || children.some((child) => child.form === "code" || child.form === "prose")) return false;
  if (
    text === "" ||
    children.every((child) => isCase(child.text) && !(isCase(text) && !SCENARIO_NAME.test(child.text)))
  )
    return !isCase(text);
  if (form === "case" || isCase(text) || OFFERS_A_CHOICE.test(text) || stepOf(text) === "given") return false;
  const areStatements = children.every((child) => wordsOf(child.text).length > 2 || child.children.length > 0);
  const isName = wordsOf(text).length <= MAX_WORDS_IN_A_NAME && !/[.`]/.test(text);
  return areStatements && (isName || (number === undefined && /[:：]$/.test(text)));
}
