import { type Case, casesOf } from "./cases.ts";
import { type Entry, isStruckOut, wholeText } from "./entry.ts";
import { meaningOfName } from "./labels.ts";
import { CRITERION_ID } from "./lines.ts";
import { type Group, withOwnId } from "./own-ids.ts";
import { isScenario, withScenariosJoined } from "./scenarios.ts";

/** How surely its author meant something as a criterion, surest first. Only a text's surest are its criteria. */
export const CLAIMS = ["own-id", "criteria", "requirements"] as const;

export type Claim = (typeof CLAIMS)[number];

export type Found = Case & ({ readonly claim: Claim } | { readonly leftOutBecause: string });

/** What the headings and labels above an entry say of it. */
export type Place = {
  readonly under: "criteria" | "requirements" | "nothing";
  /** The words that each item here needs before it. */
  readonly lead: string;
  readonly isOptional: boolean;
  /** Beside a list, a paragraph is a remark. With none, it is what the author has to say. */
  readonly hasList: boolean;
  readonly group?: Group;
};

/** The shares of a list's items that demand something, that are a form's own boxes, and that are ticked. */
export type List = { readonly demands: number; readonly formBoxes: number; readonly ticks: number };

export const DEMAND = /\b(?:should(?:n['’]t)?|must|shall|ought to|needs to|has to)\b/i;
export const DESCRIBES_TODAY = /\b(?:currently|instead(?! of)|used to|previously|actual(?:ly)?|but)\b/i;
/** spec-kit's functional requirements and success criteria explain its acceptance scenarios. */
const SPEC_KIT_CONTEXT = /^(?:FR|SC)-\d{3}\b/;
const OFFER =
  /^(?:yes\W+)?I\b.*\b(?:willing|pull request|PR|code of conduct|searched .*issues|contribut(?:e|ing)|work on this)\b/i;
const ATTESTATION =
  /^(?:yes|no)\W*$|^(?:yes\W+)?I(?:['’](?:ve|d|ll)|(?: am|['’]m) (?:using|running|sure|aware|interested)| (?:have|agree|confirm|would|will|understand|acknowledge|accept|read|did|\w+ed))\b/i;

export function listOf(items: readonly Entry[]): List {
  const share = (test: (item: Entry) => boolean) => items.filter(test).length / items.length;
  return {
    demands: share(({ text }) => DEMAND.test(text)),
    formBoxes: share(({ box, text }) => box !== undefined && (OFFER.test(text) || ATTESTATION.test(text))),
    ticks: share(({ box }) => box === "ticked"),
  };
}

export function foundAmongCriteria(entry: Entry, place: Place): Found[] {
  const { form, text, box } = entry;
  if (box && OFFER.test(text)) return leftOut(entry, "it is a box of the issue form");
  const [, name = ""] = /^([^:：]{2,20})[:：]./.exec(text) ?? [];
  if (/^(?:note|nb)$/i.test(name) || meaningOfName(name) === "excluded")
    return leftOut(entry, "it is marked as no demand");
  if ((form === "prose" || form === "code") && place.hasList && place.lead === "" && !isScenario(text))
    return leftOut(entry, "it stands beside the list, and not in it");
  return claimed(entry, place, SPEC_KIT_CONTEXT.test(text) ? "requirements" : "criteria");
}

/** With no heading to call it a criterion, its own form must. Nothing, if it is not even like one. */
export function foundElsewhere(entry: Entry, place: Place, list: List): Found[] | undefined {
  const { form, text, box } = entry;
  const isRequired = place.under === "requirements";
  if (form === "case" && place.group?.isNamed) return claimed(entry, place, "criteria");
  if (CRITERION_ID.test(text) || isScenario(wholeText(entry)) || (form === "case" && holdsScenario(entry)))
    return claimed(entry, place, "requirements");
  if (form !== "item" && !(form === "point" && isRequired && !place.group)) return [];
  if (box && (OFFER.test(text) || (!isRequired && (ATTESTATION.test(text) || list.ticks === 1)))) return [];
  if (DESCRIBES_TODAY.exec(text)?.index === 0 && (isRequired || list.demands > 0))
    return leftOut(entry, "it says what happens today");
  if (isRequired || list.demands > 0.5) return claimed(entry, place, "requirements");
  if (box && list.formBoxes >= 0.5) return leftOut(entry, "it stands among the issue form's boxes");
  if (box) return box === "empty" ? claimed(entry, place, "requirements") : leftOut(entry, "it is ticked already");
  return list.demands > 0 ? leftOut(entry, "its list is not headed as criteria") : undefined;
}

export function claimed(entry: Entry, { lead, isOptional, group }: Place, claim: Claim): Found[] {
  const cases = casesOf(entry, CRITERION_ID.test(entry.text) ? "" : lead);
  return cases.map((found) => {
    const own = group && claim === "criteria" ? withOwnId(found, group, cases.length > 1) : undefined;
    const text = own ?? found.text;
    return { ...found, text, isOptional: isOptional || found.isOptional, claim: own ? "own-id" : claim };
  });
}

export function leftOut(entry: Entry, leftOutBecause: string): Found[] {
  const found = { text: wholeText(entry), line: entry.line, isStruck: false, isOptional: false, leftOutBecause };
  return isStruckOut(entry) ? [] : [found];
}

function holdsScenario({ children }: Entry): boolean {
  return withScenariosJoined(children).some(({ text }) => isScenario(text) || /^when\b.*\bthen\b/i.test(text));
}
