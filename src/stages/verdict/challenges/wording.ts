import { blocks, code, fence, join, md, type Part } from "../../../thread/safe-text.ts";
import type { Challenged, Judgement } from "../types.ts";

const MAX_SHOWN = 3;

/** The tests to paste, for what is still failing, and how the other challenges fared. */
export function challengesText(challenged: Challenged | undefined, criteria: readonly Judgement[]): Part {
  if (!challenged) return undefined;
  const { counterexamples, tally } = challenged;
  const open = counterexamples.filter(({ tag }) => !criteria.some((one) => one.tag === tag && one.isMet));
  const counts = [
    counterexamples.length > 0 && `${counterexamples.length} failed`,
    tally.passed > 0 && `${tally.passed} passed`,
    tally.unfair > 0 && `${tally.unfair} failed in a way that the criteria do not decide`,
    tally.unloaded > 0 && `${tally.unloaded} did not load`,
    tally.untried > 0 && `none could be written for ${tally.untried} of the criteria and findings`,
  ];
  return blocks(
    ...open
      .slice(0, MAX_SHOWN)
      .map((one) => blocks(md`To see it fail, add this to ${code(one.path)}:`, fence(one.code))),
    counts.some(Boolean) && md`Challenges, which are tests that the author did not write: ${join(counts, ", ")}.`,
  );
}
