import { z } from "zod";
import { NOTE } from "../../../core/events.ts";
import type { File } from "../../../core/repo.ts";
import type { Step } from "../../../core/step.ts";
import { nameOf } from "../../../evidence/evidence.ts";
import { clip, oneLine } from "../../../thread/markdown.ts";
import { findInDiff } from "../citations.ts";
import type { Diff } from "../diffs.ts";
import type { DueWork } from "../types.ts";
import { type ReadTest, testsNamed } from "./tests.ts";

const HEDGE =
  /\b(?:probably|presumably|hopefully|seems?|appears?|should be (?:fine|ok|safe)|looks (?:fine|good|ok)|LGTM|not sure|(?:cannot|can't|could not|unable to) (?:tell|verify|review|assess))\b/i;
const MAX_NAMES_OFFERED = 40;

type Input = {
  readonly contract: DueWork;
  /** The diffs, or the pieces of them, that this part holds. */
  readonly texts: readonly File[];
  readonly diffs: readonly Diff[];
  readonly unplanned: readonly string[];
  readonly tests: readonly ReadTest[];
  /** Tests that the diffs do not show, or not whole. */
  readonly otherTests: readonly File[];
};

const schema = z.object({
  ties: z.array(z.object({ criterion: z.string(), test: z.string() })),
  notes: z.array(NOTE),
  closest: z.string(),
  conclusion: z.string(),
});

export type Answer = z.infer<typeof schema>;

const NO_ANSWER: Answer = { ties: [], notes: [], closest: "", conclusion: "" };

export const reviewStep: Step<Input, Answer> = {
  skill: "reviewer",
  schema,
  subject: ({ texts }) => texts[0]?.path ?? "",
  // Outcomes are withheld: the question is what a test asserts, and code knows how it ran.
  show({ contract: { goal, due, guardrails, ontology }, texts, unplanned, otherTests }) {
    const section = (title: string, items: readonly string[]) =>
      items.length > 0 ? [`${title}:`, ...items.map(oneLine)] : [];
    // Each line of a file begins with a sign or a space, so none can pass for a heading.
    const file = (note: string, { path, text }: File) => `=== ${oneLine(path)}${note}\n${text}`;
    return [
      ...section("Goal", goal === "" ? [] : [goal]),
      ...section(
        "Criteria",
        due.flatMap(({ tag, kind, text }) => (kind === "manual" ? [] : [`${tag} (${kind}) ${text}`])),
      ),
      ...section(
        "Guardrails",
        guardrails.map((text, index) => `${index + 1}. ${text}`),
      ),
      ...section("Known terms", ontology),
      ...texts.map((one) => file(unplanned.includes(one.path) ? " (unplanned)" : "", one)),
      ...otherTests.map(({ path, text }) => file(" (a test, as it now is)", { path, text: text.replace(/^/gm, " ") })),
    ].join("\n");
  },
  verify({ ties, notes, closest, conclusion }, { contract, diffs, tests }) {
    const unknown = ties.filter(({ test }) => testsNamed(test, tests).length === 0);
    const known = [
      ...new Set(tests.filter(({ isOfInterest }) => isOfInterest).map(({ run }) => clip(nameOf(run), 120))),
    ];
    // A fault that cannot be placed must not vanish and leave a clean review behind.
    const unplaced = notes.filter(
      ({ isMajor, path, quote }) =>
        isMajor && !diffs.some((diff) => diff.path === path && diff.patch.includes(quote.trim().split("\n")[0] ?? "")),
    );
    const hasRead = diffs.length === 0 || diffs.some(({ path }) => findInDiff({ path, quote: closest }, diffs));
    return [
      ...ties.flatMap(({ criterion }) =>
        contract.due.some(({ tag }) => tag === criterion) ? [] : [`there is no criterion ${criterion}`],
      ),
      ...unknown.map(({ test }) => `no test that ran is named "${test}"`),
      ...(unknown.length > 0 ? [`these ran: ${known.slice(0, MAX_NAMES_OFFERED).join("; ") || "none"}`] : []),
      ...unplaced.map(({ path }) => `a major note on ${path} has a quote that is not in the diff`),
      ...(hasRead ? [] : ["`closest` is no line that the diff adds or removes"]),
      ...(HEDGE.test(conclusion) || conclusion.trim() === ""
        ? ["the conclusion is hedged: commit to what you found"]
        : []),
    ].map((message) => ({ message }));
  },
  inDoubt: () => NO_ANSWER,
  byRules: () => NO_ANSWER,
};

export function isAnswered({ conclusion }: Answer): boolean {
  return conclusion !== "";
}
