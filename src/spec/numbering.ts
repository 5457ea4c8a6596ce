import type { Problem } from "../core/problem.ts";
import { partsOf } from "./criteria.ts";
import type { Listed } from "./reader/index.ts";
import type { Criterion } from "./types.ts";

/** A listed item with its id. It has a kind or a weight only where its author gave one. */
export type Numbered = Pick<Criterion, "id" | "text"> & Partial<Criterion> & { readonly line: number };

export type Numbering = {
  readonly criteria: readonly Numbered[];
  readonly highest: number;
  /** What is ambiguous in the ids and kinds that the author wrote. */
  readonly problems: readonly Problem[];
};

/** Items keep the ids that they state, if those are free. Else each has its place, which a struck-out item keeps too. */
export function numbered(listed: readonly Listed[], after = 0): Numbering {
  const items = listed.map((item) => ({ ...item, whole: item.text, ...partsOf(item.text) }));
  const stated = items.filter(({ number, isStruck }) => number !== undefined && !isStruck);
  const repeats = stated.filter(({ number }, index) => stated.findIndex((one) => one.number === number) < index);
  const hasIds = stated.length > 0 && repeats.length === 0 && stated.every(({ number = 0 }) => number > after);
  const canBeOptional = items.some(({ isOptional, isStruck }) => !isOptional && !isStruck);

  let highest = hasIds ? Math.max(...items.map(({ number = 0 }) => number)) : after;
  const criteria = items.flatMap(({ number, text, whole, kind, weight, line, isOptional, isStruck }) => {
    if (isStruck && hasIds) return [];
    const id = `AC-${hasIds && number !== undefined ? number : ++highest}`;
    const given = weight ?? (isOptional && canBeOptional ? "supplementary" : undefined);
    return isStruck || text === ""
      ? []
      : [{ id, text: hasIds || kind || weight ? text : whole, kind, weight: given, line }];
  });
  const problems = [
    ...repeats.map(({ number, line }) => ({ message: `AC-${number} is used twice`, line })),
    ...stated.flatMap(({ number, fault, line }) => (fault ? [{ message: `AC-${number}: ${fault}`, line }] : [])),
  ];
  return { criteria, highest, problems };
}
