import { type Entry, inOneText, isStruckOut, wholeText } from "./entry.ts";

type Step = "given" | "when" | "then" | "and";

const GIVEN =
  "given|angenommen|gegeben|[eé]tant donnée?s?|soit|dad[oa]s?|dato|gegeven|дано|допустим|前提|假如|假设|给定";
const WHEN = "when|wenn|quand|lorsque|cuando|quando|wanneer|когда|もし|当|當|만약";
const THEN = "then|dann|alors|entonces|então|allora|dan|тогда|то|ならば|那么|那麼|则|則|그러면";
const AND = "and|but|und|aber|et|mais|y|pero|e|mas|en|maar|и|но|かつ|并且|並且|而且|그리고";

const opening = (words: string) => new RegExp(`^[*_]*(?:${words})(?![\\p{sc=Latin}\\p{sc=Cyrl}.-])`, "iu");
const OPENINGS: readonly [Step, RegExp][] = [
  ["given", opening(GIVEN)],
  ["when", opening(WHEN)],
  ["then", opening(THEN)],
  ["and", opening(AND)],
];
const OUTCOME = new RegExp(`[\\s,，](?:${THEN}|shall)[\\s,:]`, "iu");

export const SCENARIO_NAME =
  /^\P{L}*(?:sc[eé]nario(?: outline)?|s?zenario|escenario|cenário|сценарий|シナリオ|[场場]景|시나리오) ?#?(?:\d|[A-Z]?[:：]|[–—-] )/iu;

export function stepOf(text: string): Step | undefined {
  return OPENINGS.find(([, opening]) => opening.test(text))?.[0];
}

export function isScenario(text: string): boolean {
  return (stepOf(text) === "given" || /^WHEN\b/.test(text)) && OUTCOME.test(text);
}

/** Makes one item of the steps of each scenario. Steps that come to no Then stay apart. */
export function withScenariosJoined(entries: readonly Entry[]): Entry[] {
  const groups: Entry[][] = [];
  for (const entry of entries) {
    const open = groups.at(-1);
    if (open && continues(open, entry)) open.push(entry);
    else groups.push([entry]);
  }

  let setting: Entry[] = [];
  return groups.flatMap((group) => {
    const [first] = group;
    const steps = group.map(stepIn);
    if (!first || group.length === 1 || !hasOutcome(group)) {
      setting = [];
      return group;
    }
    // A second When shares the Given of the first.
    const borrowed = steps[0] === "when" ? setting : [];
    if (steps[0] === "given") setting = group.slice(0, Math.max(0, steps.indexOf("when")));
    const texts = [...borrowed, ...group].filter((step) => !isStruckOut(step)).map(wholeText);
    const struck = texts.length === 0 ? first.struck : undefined;
    return [{ ...first, form: "item", struck, text: inOneText(texts, ","), children: [] }];
  });
}

function stepIn({ form, text, struck }: Entry): Step | undefined {
  return form === "heading" || form === "case" ? undefined : stepOf(text || (struck ?? ""));
}

function continues(group: readonly Entry[], entry: Entry): boolean {
  const [opening, step] = [group[0] && stepIn(group[0]), stepIn(entry)];
  if (opening !== "given" && opening !== "when") return false;
  if (step === "and" || step === "then") return true;
  return step !== undefined && !hasOutcome(group) && !group.some((earlier) => stepIn(earlier) === "when");
}

function hasOutcome(group: readonly Entry[]): boolean {
  return group.some((entry) => stepIn(entry) === "then" || OUTCOME.test(wholeText(entry)));
}
