import { type Reading, unreadable } from "../core/problem.ts";
import { CRITERIA_HEADING, readCriteria, straysAmongCriteria } from "./criteria.ts";
import { describeLeftOut } from "./left-out.ts";
import { numbered } from "./numbering.ts";
import { markedKind, obstacleIn, readOutline } from "./outline.ts";
import { type LeftOut, listingIn } from "./reader/index.ts";
import { treeOf } from "./reader/tree.ts";
import type { Criterion } from "./types.ts";

export type CriteriaFile = { readonly criteria: readonly Criterion[]; readonly leftOut: readonly LeftOut[] };

/** Any Markdown that lists criteria: one of our files, another tool's spec, or an issue's text. */
export function readCriteriaFile(text: string): Reading<CriteriaFile> {
  if (markedKind(text) !== undefined)
    return readOutline(text, (file, problems) => ({
      criteria: readCriteria(file, problems),
      leftOut: straysAmongCriteria(file),
    }));
  const obstacle = obstacleIn(text);
  if (obstacle) return unreadable(obstacle.message, obstacle.line);

  const { listed, leftOut } = listingIn(treeOf(text));
  const { criteria, problems } = numbered(listed);
  if (criteria.length === 0) {
    const none = { message: `lists no criteria: put them in a list under a \`## ${CRITERIA_HEADING}\` heading` };
    return {
      value: undefined,
      problems: [none, ...leftOut.map((one) => ({ message: describeLeftOut(one), line: one.line }))],
    };
  }
  if (problems.length > 0) return { value: undefined, problems };
  const complete = criteria.map(({ id, text, kind = "new", weight = "essential" }) => ({ id, text, kind, weight }));
  return { value: { criteria: complete, leftOut }, problems };
}
