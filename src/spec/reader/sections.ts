import { OFFERS_A_CHOICE, withCodeJoined } from "./cases.ts";
import {
  claimed,
  DEMAND,
  DESCRIBES_TODAY,
  type Found,
  foundAmongCriteria,
  foundElsewhere,
  leftOut,
  listOf,
  type Place,
} from "./claims.ts";
import { type Entry, everyEntry, isLabel, isStruckOut, withLead, wordsOf } from "./entry.ts";
import { isMarkedOptional, type Meaning, meaningOf } from "./labels.ts";
import { groupNamed } from "./own-ids.ts";
import { withScenariosJoined } from "./scenarios.ts";

/** A lead-in of these words alone, such as "All of the following must hold:", adds nothing to its items. */
const FILLERS = new Set(
  "a all are as be below conditions criteria few following follows hold is it met more must of should the these things this true we".split(
    " ",
  ),
);
const OWN_PAST = /^I (?!.*\b(?:expect|want|need|would|should|must))/;
const OPENS_A_SECTION: readonly (Meaning | undefined)[] = ["criteria", "requirements", "expected", "cases", "optional"];
const CONTINUES_A_SECTION: readonly (Meaning | undefined)[] = ["more", "cases", "optional"];

/** Walks a tree, and keeps track of what its headings and labels say of the entries under them. */
export function foundIn(siblings: readonly Entry[], place: Place): Found[] {
  const entries = withScenariosJoined(withCodeJoined(siblings));
  const list = listOf(entries.filter(({ form }) => form === "item"));
  let above: { readonly label: Entry; readonly place: Place } | undefined;
  let followsCriteria = false;
  return entries.flatMap((entry) => {
    const outer = above && place.under !== "criteria" && goesOn(above.label, entry) ? above.place : place;
    if (!isLabel(entry) && outer.under === "criteria") return foundAmongCriteria(entry, outer);
    if (!isLabel(entry)) return foundElsewhere(entry, place, list) ?? foundIn(entry.children, place);

    const meaning = meaningIn(entry, outer);
    const inner = meaning === "aside" || meaning === "excluded" ? undefined : placeUnder(entry, meaning, outer);
    if (inner && meaning === "criteria") above = { label: entry, place: { ...inner, isOptional: false } };
    else if (entry.rank !== undefined && inner?.under !== "criteria") above = undefined;
    followsCriteria ||= above !== undefined;
    if (!inner) return meaning === "excluded" ? [] : foundAside(entry, place);

    const claim = meaning === undefined ? claimOfLabel(entry, inner) : undefined;
    if (claim) return claimed({ ...entry, form: "case" }, { ...inner, lead: outer.lead }, claim);
    const found = foundIn(entry.children, inner);
    if (found.length > 0 || meaning !== undefined || isFiller(entry.text)) return found;
    if (inner.under === "criteria") return leftOut(entry, "it reads as a label, and nothing stands under it");
    const mayBeMore = followsCriteria && !place.group && entry.children.some(({ form }) => form === "item");
    return mayBeMore ? leftOut(entry, "it stands under a heading of its own, after the criteria") : [];
  });
}

/** Labels have no depths, so what follows the criteria's label on its level may well be more of them. */
function goesOn(criteria: Entry, { form, rank, text }: Entry): boolean {
  // spec-kit's edge cases are open questions.
  if (rank === undefined || (form === "heading" && /acceptance scenarios/i.test(criteria.text))) return false;
  const headsNothingYet = criteria.form === "label" && criteria.children.length === 0;
  return form !== "heading" || headsNothingYet || CONTINUES_A_SECTION.includes(meaningOf(text));
}

function meaningIn(label: Entry, { under }: Place): Meaning | undefined {
  if (isStruckOut(label)) return "excluded";
  if (groupNamed(label)) return meaningOf(label.text) === "criteria" ? "criteria" : undefined;
  if (meaningOf(label.text) === "background" && under === "criteria") return "aside";
  if (under === "criteria" && label.children.length === 0 && wordsOf(label.text).length > 1)
    return meaningOf(label.text) === "aside" ? undefined : meaningOf(label.text);
  const isAside =
    under !== "criteria" && [OWN_PAST, DESCRIBES_TODAY, OFFERS_A_CHOICE].some((cue) => cue.test(label.text));
  return meaningOf(label.text) ?? (isAside && label.form === "label" ? "aside" : undefined);
}

function placeUnder(label: Entry, meaning: Meaning | undefined, outer: Place): Place {
  const { form, text, children } = label;
  const isOptional =
    outer.isOptional || meaning === "optional" || (outer.under !== "nothing" && isMarkedOptional(text));
  const group = groupNamed(label) ?? outer.group;
  if (meaning === "criteria") {
    const hasList = everyEntry(withScenariosJoined(children)).some((entry) => /item|point|case/.test(entry.form));
    return { under: "criteria", lead: "", isOptional, hasList, group };
  }
  const demands = form === "label" && /[:：]$/.test(text) && DEMAND.test(text.replace(/^.*\. /, ""));
  const under =
    outer.under === "nothing" && (demands || OPENS_A_SECTION.includes(meaning)) ? "requirements" : outer.under;
  const isLead = under !== "nothing" && meaning === undefined && group === outer.group && !isFiller(text);
  return { ...outer, under, isOptional, group, lead: isLead ? withLead(outer.lead, text) : outer.lead };
}

/** A bold sentence, a choice among outcomes and a requirement with no scenario are each one criterion, and head none. */
function claimOfLabel(label: Entry, { under }: Place): "criteria" | "requirements" | undefined {
  const { text, children } = label;
  const isExplained = children.every(({ form }) => form === "prose" || form === "code");
  if (groupNamed(label)?.isNamed) return isExplained ? "requirements" : undefined;
  const isStatement =
    /[.`。]/.test(text) ||
    children.some(({ form }) => form === "code") ||
    (children.length === 0 && wordsOf(text).length > 2 && !isFiller(text));
  return under === "criteria" && ((isStatement && isExplained) || OFFERS_A_CHOICE.test(text)) ? "criteria" : undefined;
}

/** Among the criteria, a label such as "Notes" may just as well name a part of the product. */
function foundAside({ text, children }: Entry, place: Place): Found[] {
  if (place.under === "criteria")
    return children.flatMap((entry) => leftOut(entry, `it stands under “${text.replace(/[:：]$/, "")}”`));
  const labels = children.filter(isLabel);
  const first = labels.findIndex((label) => OPENS_A_SECTION.includes(meaningOf(label.text)));
  const [asides, sections] = first < 0 ? [labels, []] : [labels.slice(0, first), labels.slice(first)];
  return [...asides.flatMap((label) => foundAside(label, place)), ...foundIn(sections, { ...place, under: "nothing" })];
}

function isFiller(text: string): boolean {
  return wordsOf(text).every((word) => FILLERS.has(word));
}
