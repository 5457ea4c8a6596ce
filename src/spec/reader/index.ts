import { CLAIMS, type Claim, type Found } from "./claims.ts";
import { type Entry, everyEntry } from "./entry.ts";
import { foundIn } from "./sections.ts";

/** In its author's words. One that is struck out is there only to hold its number. */
export type Listed = {
  readonly text: string;
  readonly line: number;
  readonly isOptional: boolean;
  readonly isStruck: boolean;
};

export type LeftOut = { readonly text: string; readonly reason: string; readonly line?: number };

export type Listing = {
  readonly listed: readonly Listed[];
  readonly leftOut: readonly LeftOut[];
  /** What makes the listed ones criteria. */
  readonly claim: Claim;
};

/** A `reply` needs no heading above its list. An `answer` to "what must tests show" needs no list either. */
export type Voice = "document" | "reply" | "answer";

const UNDER = { document: "nothing", reply: "requirements", answer: "criteria" } as const;
const PLACEHOLDER =
  /^(?:[^\p{L}\p{N}`]*(?:tb[dac]|to ?do|n\/?a|none|no response|criteri(?:on|a) \d)?[^\p{L}\p{N}`]*)$/iu;
const OUTRANKED = {
  "own-id": "it is not among the spec's acceptance criteria or scenarios",
  criteria: "it is not among the acceptance criteria",
  requirements: "",
} as const;

/** All that a text lists as criteria, in whatever form, and what looks like one and is not taken. */
export function listingIn(tree: readonly Entry[], voice: Voice = "document"): Listing {
  const hasList = everyEntry(tree).some(({ form }) => form === "item");
  const found = foundIn(tree, { under: UNDER[voice], lead: "", isOptional: false, hasList }).filter(
    ({ text, isStruck }) => isStruck || !PLACEHOLDER.test(text),
  );
  const claimOf = (one: Found) => ("claim" in one ? one.claim : undefined);
  const surest = CLAIMS.find((claim) => found.some((one) => !one.isStruck && claimOf(one) === claim)) ?? "criteria";
  const reasonFor = (one: Found) => {
    if ("leftOutBecause" in one) return one.leftOutBecause;
    if (one.isStruck) return /\p{L}{3}/u.test(one.text) ? "it follows words that are struck out" : undefined;
    return one.claim === surest ? undefined : OUTRANKED[surest];
  };
  return {
    claim: surest,
    listed: found
      .filter((one) => claimOf(one) === surest)
      .map(({ text, line, isOptional, isStruck }) => ({ text, line, isOptional, isStruck })),
    leftOut: found.flatMap((one) => {
      const reason = reasonFor(one);
      return reason === undefined ? [] : [{ text: one.text, reason, line: one.line }];
    }),
  };
}
