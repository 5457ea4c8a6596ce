import { z } from "zod";
import type { Ports } from "../../config/ports.ts";
import { KINDS } from "../../core/events.ts";
import type { Step } from "../../core/step.ts";
import type { Transcript } from "../../spec/brief.ts";
import { cuesIn } from "../../spec/cues.ts";
import { criteriaDefects } from "../../spec/defects.ts";
import type { ListedCriteria } from "../../spec/listed.ts";
import { fromTitle, kindByRules, statedIn } from "../../spec/stated.ts";
import type { Criterion } from "../../spec/types.ts";

const schema = z.object({ criteria: z.array(z.object({ text: z.string().trim().min(1), kind: z.enum(KINDS) })) });

type Draft = z.infer<typeof schema>;
type Input = { readonly transcript: Transcript; readonly listed: ListedCriteria };

const draftStep: Step<Input, Draft> = {
  skill: "quick-criteria",
  schema,
  show: ({ transcript: { title, issue, decisions, comments }, listed }) => ({
    title,
    issue: issue.text,
    answers: decisions.map(({ question, text }) => ({ question, answer: text })),
    comments: comments.map(({ text }) => text),
    listed: listed.criteria.map(({ text }) => text),
  }),
  verify: (draft, { listed }) => criteriaDefects(withListed(draft, listed)),
  byRules({ transcript, listed }) {
    const stated = statedIn(transcript, listed);
    return { criteria: stated.length + listed.criteria.length > 0 ? stated : [fromTitle(transcript)] };
  },
};

/** What people listed, and what else they said. Nothing, if without a model there is no telling what is wanted. */
export async function draftCriteria(input: Input, { ask, usesModel }: Ports): Promise<Criterion[] | undefined> {
  const { transcript, listed } = input;
  const isListed = listed.criteria.length > 0;
  if (!usesModel && !isListed && statedIn(transcript, listed).length === 0 && !cuesIn(transcript).isTitleAWish)
    return undefined;
  const needsNoModel = isListed && transcript.comments.length + transcript.decisions.length === 0;
  return withListed(needsNoModel ? draftStep.byRules(input) : await ask(draftStep, input), listed);
}

function withListed({ criteria }: Draft, listed: ListedCriteria): Criterion[] {
  const own = listed.criteria.map(({ id, text, kind = kindByRules(text), weight = "essential" }) => ({
    id,
    text,
    kind,
    weight,
  }));
  const added = criteria
    .filter(({ text }) => !own.some((criterion) => criterion.text === text))
    .map(({ text, kind }, index) => ({
      id: `AC-${listed.highest + index + 1}`,
      text,
      kind,
      weight: "essential" as const,
    }));
  return [...own, ...added];
}
