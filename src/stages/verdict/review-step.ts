import { z } from "zod";
import { AXES, type Axis } from "../../core/axes.ts";
import type { File } from "../../core/repo.ts";
import type { Ask, Step } from "../../core/step.ts";
import { citationSchema, findInDiff } from "./citations.ts";
import type { Diff } from "./diffs.ts";
import { inParts } from "./parts.ts";
import type { DueWork } from "./types.ts";

const HEDGE =
  /\b(?:probably|presumably|hopefully|seems?|appears?|should be (?:fine|ok|safe)|looks (?:fine|good|ok)|LGTM|not sure|(?:cannot|can't|could not|unable to) (?:tell|verify|review|assess))\b/i;

type Input = {
  readonly contract: DueWork;
  readonly texts: readonly File[];
  readonly diffs: readonly Diff[];
  readonly unplanned: readonly string[];
  /** The axes on which a rubber stamp is refused. */
  readonly required: readonly Axis[];
};

const axisReview = z.object({
  axis: z.enum(AXES).exclude(["visual"]),
  read: citationSchema,
  findings: z.array(z.object({ citation: citationSchema, message: z.string(), isMajor: z.boolean() })),
  conclusion: z.string(),
  isCertain: z.boolean(),
});

const schema = z.object({
  justified: z.array(citationSchema),
  brokenGuardrails: z.array(z.object({ number: z.number().int(), citation: citationSchema })),
  entities: z.array(z.object({ name: z.string(), knownAs: z.string() })),
  axes: z.array(axisReview),
});

export type Review = z.infer<typeof schema>;

const NOTHING: Review = { justified: [], brokenGuardrails: [], entities: [], axes: [] };

const reviewStep: Step<Input, Review> = {
  skill: "change-reviewer",
  schema,
  subject: ({ texts }) => texts[0]?.path ?? "",
  show: ({ contract: { goal, due, guardrails, ontology }, texts, unplanned }) => ({
    goal,
    criteria: due.map(({ text }) => text),
    guardrails: guardrails.map((text, number) => ({ number, text })),
    ontology,
    unplannedFiles: unplanned.filter((path) => texts.some((file) => file.path === path)),
    diffs: texts.map(({ path, text }) => ({ path, diff: text })),
  }),
  verify({ axes }, { diffs, required }) {
    const stamps = required.flatMap((axis) => {
      const fault = rubberStampIn(
        axes.find((review) => review.axis === axis),
        diffs,
      );
      return fault === undefined ? [] : [`the ${axis} review ${fault}`];
    });
    return stamps.map((message) => ({ message }));
  },
  inDoubt: () => NOTHING,
  byRules: ({ contract, diffs }) => ({
    ...NOTHING,
    brokenGuardrails: contract.guardrails.flatMap((text, number) =>
      addedDependency(text, diffs).map((citation) => ({ number, citation })),
    ),
  }),
};

/** One review for each part of the change. An axis that is hedged or uncited is left out of its review. */
export async function reviewChange(input: Omit<Input, "texts">, ask: Ask): Promise<Review[]> {
  const texts = input.diffs.filter(({ patch }) => patch !== "").map(({ path, patch }) => ({ path, text: patch }));
  const reviews: Review[] = [];
  for (const part of inParts(texts)) {
    const diffs = input.diffs.filter(({ path }) => part.some((file) => file.path === path));
    const review = await ask(reviewStep, { ...input, texts: part, diffs });
    reviews.push({ ...review, axes: review.axes.filter((axis) => rubberStampIn(axis, diffs) === undefined) });
  }
  return reviews;
}

function rubberStampIn(review: z.infer<typeof axisReview> | undefined, diffs: readonly Diff[]): string | undefined {
  if (!review) return "is missing";
  if (!findInDiff(review.read, diffs)) return "cites no line that the diff adds or removes";
  // A fault that cannot be placed must not vanish and leave a clean review behind.
  if (
    review.findings.some(
      ({ isMajor, citation }) =>
        isMajor &&
        !diffs.some(
          ({ path, patch }) => path === citation.path && patch.includes(citation.quote.trim().split("\n")[0] ?? ""),
        ),
    )
  ) {
    return "has a major finding whose quote is not in the diff";
  }
  return !review.isCertain || HEDGE.test(review.conclusion) || review.conclusion.trim() === ""
    ? "is hedged: commit to what you found"
    : undefined;
}

/** The one guardrail that code can check without a model. */
function addedDependency(guardrail: string, diffs: readonly Diff[]) {
  if (!/\bno (?:new )?dependenc|^(?:do not )?add (?:a |any )?(?:new |runtime )?dependenc.*Must not/i.test(guardrail))
    return [];
  const nameIn = (line: string) => /^\s*"([@\w/.-]+)":\s*"[\^~>]?=?\d+\.[\w.-]+",?\s*$/.exec(line)?.[1];
  return diffs
    .filter(({ path }) => /(?:^|\/)package\.json$/.test(path))
    .flatMap(({ path, added, removed }) =>
      [...added.values()]
        .filter((line) => nameIn(line) && !["version", "node", ...removed.map(nameIn)].includes(nameIn(line)))
        .map((quote) => ({ path, quote })),
    );
}
