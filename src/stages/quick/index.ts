import { z } from "zod";
import type { Ports } from "../../config/ports.ts";
import { atStage, LABEL } from "../../core/labels.ts";
import type { Step } from "../../core/step.ts";
import type { Wanted } from "../../core/wanted.ts";
import type { Transcript } from "../../spec/brief.ts";
import { CRITERIA_HEADING, checklistIn, writeCriterion } from "../../spec/criteria.ts";
import { cuesIn } from "../../spec/cues.ts";
import { criteriaDefects, vagueWordIn } from "../../spec/defects.ts";
import { expectationsInAnswer } from "../../spec/expectations.ts";
import { type QuickState, quickKey } from "../../spec/quick.ts";
import { bareTitle } from "../../spec/title.ts";
import { type Criterion, KINDS } from "../../spec/types.ts";
import { blocks, code, list, md } from "../../thread/safe-text.ts";
import { postWithKey, STATUS, type Thread } from "../../thread/thread.ts";

const MAX_CRITERIA = 4;

const schema = z.object({
  criteria: z.array(z.object({ text: z.string().trim().min(1), kind: z.enum(KINDS) })).min(1),
});

const draftStep: Step<Transcript, z.infer<typeof schema>> = {
  skill: "quick-criteria",
  schema,
  show: ({ title, issue, decisions, comments }) => ({
    title,
    issue: issue.text,
    answers: decisions.map(({ question, text }) => ({ question, answer: text })),
    comments: comments.map(({ text }) => text),
  }),
  verify: ({ criteria }) => criteriaDefects(numbered(criteria)),
  byRules(transcript) {
    const answers = transcript.decisions
      .filter(({ dimension }) => dimension === "success")
      .flatMap(expectationsInAnswer);
    const stated = [...cuesIn(transcript).expectations.filter(({ isFirm }) => isFirm), ...answers].slice(
      0,
      MAX_CRITERIA,
    );
    const title = bareTitle(transcript.title);
    return {
      criteria:
        stated.length > 0
          ? stated.map(({ text }) => ({ text, kind: "new" }))
          : [{ text: title, kind: vagueWordIn(title) ? "manual" : "new" }],
    };
  },
};

export type QuickFacts = {
  readonly state: Exclude<QuickState, { at: "approved" }>;
  readonly thread: Thread;
  transcript(): Promise<Transcript>;
};

/** The short path: the criteria as one comment, which a writer's `approve` makes the contract. */
export async function quick({ state, thread, transcript }: QuickFacts, { ask }: Ports): Promise<Wanted[]> {
  const stage: Wanted[] = [atStage(LABEL.specReview), { kind: "labels", remove: [LABEL.ready] }];
  const status = (text: ReturnType<typeof md>, isNeeded: boolean): Wanted[] =>
    isNeeded || postWithKey(thread, STATUS) ? [{ kind: "comment", key: STATUS, text }] : [];
  if (state.at === "edited") {
    return [
      ...stage,
      ...status(
        blocks(
          md`### The criteria were edited, so they are no contract`,
          md`**Next:** put the change in the issue, and comment ${code("/tl quick")} again.`,
        ),
        true,
      ),
    ];
  }
  const waiting = status(
    blocks(md`### On the short path`, md`**Next:** read the criteria below, and comment ${code("/tl approve")}.`),
    false,
  );
  if (state.at === "offered") return [...stage, ...waiting];

  const said = await transcript();
  const criteria = checklistIn(said.issue.text) ?? numbered((await ask(draftStep, said)).criteria);
  const text = blocks(
    md`### ${CRITERIA_HEADING}`,
    list(criteria.map(writeCriterion)),
    md`**Next:** someone with write access comments ${code("/tl approve")}, and this comment is the contract for as long as nobody edits it. For other criteria, edit the issue and comment ${code("/tl quick")} again.`,
  );
  return [...stage, ...waiting, { kind: "comment", key: quickKey(state.request), text }];
}

function numbered(criteria: z.infer<typeof schema>["criteria"]): Criterion[] {
  return criteria.map((criterion, index) => ({ ...criterion, id: `AC-${index + 1}`, weight: "essential" }));
}
