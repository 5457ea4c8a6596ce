import type { Ports } from "../../config/ports.ts";
import { NeedsPerson } from "../../core/errors.ts";
import { RETRY } from "../../core/escalation.ts";
import { atStage, LABEL } from "../../core/labels.ts";
import type { Markdown, Wanted } from "../../core/wanted.ts";
import type { Transcript } from "../../spec/brief.ts";
import { CRITERIA_HEADING, writeCriterion } from "../../spec/criteria.ts";
import { cuesIn } from "../../spec/cues.ts";
import { LEFT_OUT_HEADING } from "../../spec/left-out.ts";
import { type ListedCriteria, listedIn } from "../../spec/listed.ts";
import { howToAnswer, questionOnTests, questionsText } from "../../spec/questions.ts";
import { ON_THE_SHORT_PATH, type QuickState, quickKey } from "../../spec/quick.ts";
import { roundKey, roundsIn } from "../../spec/rounds.ts";
import type { Criterion } from "../../spec/types.ts";
import { isVague } from "../../spec/vague-items.ts";
import { MAX_TEXT_BYTES } from "../../thread/record.ts";
import { blocks, code, join, list, md } from "../../thread/safe-text.ts";
import { postWithKey, STATUS, type Thread } from "../../thread/thread.ts";
import { draftCriteria } from "./draft.ts";

export type QuickFacts = {
  readonly state: Exclude<QuickState, { at: "approved" }>;
  readonly thread: Thread;
  transcript(): Promise<Transcript>;
};

/** The short path: the criteria as one comment, which a writer's `approve` makes the contract. */
export async function quick({ state, thread, transcript }: QuickFacts, ports: Ports): Promise<Wanted[]> {
  const stage: Wanted[] = [atStage(LABEL.specReview), { kind: "labels", remove: [LABEL.ready] }];
  const status = (...text: Markdown[]): Wanted => ({ kind: "comment", key: STATUS, text: blocks(...text) });
  if (state.at === "edited") {
    const next = md`**Next:** put the change in the issue, and comment ${code("/tl quick")} again.`;
    return [...stage, status(md`### The criteria were edited, so they are no contract`, next)];
  }
  // The criteria's own comment can never be edited, so this one comes first, to hold the records.
  const waiting = status(
    ON_THE_SHORT_PATH,
    md`**Next:** read the criteria below, and comment ${code("/tl approve")}. For a spec and a plan instead, comment ${code("/tl spec")}.`,
  );
  if (state.at === "offered") return [...stage, ...(postWithKey(thread, STATUS) ? [waiting] : [])];

  const said = await transcript();
  const listed = listedIn(said);
  const criteria = await draftCriteria({ transcript: said, listed }, ports);
  if (!criteria) return [atStage(LABEL.interview), ...question(said, thread, state.request)];
  const text = criteriaText(criteria, listed);
  // The comment is the contract, so what was cut from it would bind nobody.
  if (Buffer.byteLength(text.markdown) > MAX_TEXT_BYTES) {
    const reason = `These ${criteria.length} criteria are more than one comment holds. \`/tl spec\` puts them in a file.`;
    const choices = [
      { id: RETRY, label: "Go on, after you have shortened the issue or commented `/tl spec`" },
    ] as const;
    throw new NeedsPerson({ cause: "quick", reason, evidence: [], choices });
  }
  return [...stage, waiting, { kind: "comment", key: quickKey(state.request), text }];
}

function question(said: Transcript, thread: Thread, request: number): Wanted[] {
  const last = roundsIn(thread).at(-1);
  if (last && last.post.id > request) return [];
  const [round, questions] = [(last?.round ?? 0) + 1, [questionOnTests(cuesIn(said))]];
  const text = blocks(md`### One question before the criteria`, questionsText(questions), howToAnswer(questions));
  return [{ kind: "comment", key: roundKey(round), text, events: [{ type: "asked", round, questions }] }];
}

function criteriaText(criteria: readonly Criterion[], { leftOut }: ListedCriteria): Markdown {
  const vague = criteria.filter(({ text }) => isVague(text)).map(({ id }) => id);
  return blocks(
    md`### ${CRITERIA_HEADING}`,
    list(criteria.map(writeCriterion)),
    leftOut.length > 0 && blocks(md`### ${LEFT_OUT_HEADING}`, list(leftOut)),
    vague.length > 0 &&
      md`What would a test check for ${join(vague, " and ")}? Until the issue gives an example or a measure, a maintainer judges that.`,
    // It can never be edited, so it must still be true after the approval and the merge.
    md`${code("/tl approve")}, from someone with write access, makes this comment the contract for as long as nobody edits it. For other criteria, edit the issue and comment ${code("/tl quick")} again.`,
  );
}
