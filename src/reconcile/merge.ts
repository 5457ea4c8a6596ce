import type { Wanted } from "../core/wanted.ts";

/** One thing that does what these two would do in turn, if there is such a thing. `own` is the pass's item. */
export function merged(first: Wanted, second: Wanted, own: number): Wanted | undefined {
  const issueOf = (thing: Wanted) => ("issue" in thing ? (thing.issue ?? own) : own);
  if (issueOf(first) !== issueOf(second)) return undefined;
  if (
    first.kind === "comment" &&
    (second.kind === "record" || (second.kind === "comment" && second.key === first.key))
  ) {
    const text = ("text" in second && second.text) || first.text;
    return { ...first, text, events: [...(first.events ?? []), ...(second.events ?? [])] };
  }
  if (first.kind !== "labels" || second.kind !== "labels" || first.isCommanded !== second.isCommanded) return undefined;
  const { add = [], remove = [] } = second;
  const untouched = (labels: readonly string[] = []) => labels.filter((label) => ![...add, ...remove].includes(label));
  return { ...first, add: [...untouched(first.add), ...add], remove: [...untouched(first.remove), ...remove] };
}
