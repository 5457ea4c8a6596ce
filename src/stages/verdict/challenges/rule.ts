import { z } from "zod";
import type { Challenge } from "../../../core/events.ts";
import type { Ask, Step } from "../../../core/step.ts";
import { gave } from "../../../ecosystems/ecosystem.ts";
import { clip, oneLine } from "../../../thread/markdown.ts";
import { exampleIn } from "./literal.ts";

const MIN_QUOTE = 4;
/** A runner may also print the line of the test that says it, which goes on to name `actual`. */
const RESULT = new RegExp(gave("(?!.*\\bactual\\b)(.*)"));

export type Failed = Challenge & { readonly output: string };

type Input = { readonly failures: readonly Failed[]; readonly criteria: readonly string[] };

const text = z.string();
const schema = z.object({
  rulings: z.array(
    z.object({ number: z.number().int(), isFair: z.boolean(), quote: text, input: text, expected: text, actual: text }),
  ),
});

const judgeStep: Step<Input, z.infer<typeof schema>> = {
  skill: "challenge-judge",
  schema,
  show: ({ failures, criteria }) => ({
    criteria: failures.some(({ tag }) => tag === undefined) ? criteria : undefined,
    failures: failures.map(({ number, claim, tag, code, output }) => ({
      number,
      claim,
      isSuspicion: tag === undefined,
      code,
      output,
    })),
  }),
  verify({ rulings }, { failures, criteria }) {
    const bare = (words: string) => oneLine(words.replaceAll("`", ""));
    return failures.flatMap(({ number, claim, tag }) => {
      const ruling = rulings.find((one) => one.number === number);
      if (!ruling) return [{ message: `give a ruling on number ${number}` }];
      const quote = bare(ruling.quote);
      const isQuoted =
        quote.length >= MIN_QUOTE && [claim, ...(tag ? [] : criteria)].some((words) => bare(words).includes(quote));
      return ruling.isFair && !isQuoted ? [{ message: `the quote for number ${number} is not in its claim` }] : [];
    });
  },
  // Only the test's own comparison says this, so no mistake in making the test can pass for a wrong result.
  byRules: ({ failures }) => ({
    rulings: failures.map(({ number, claim, output }) => {
      const [example, actual] = [exampleIn(claim), RESULT.exec(output)?.[1]];
      const isFair = example !== undefined && actual !== undefined;
      return {
        number,
        isFair,
        quote: claim,
        input: example?.call ?? "",
        expected: example?.value ?? "",
        actual: actual ?? "",
      };
    }),
  }),
};

/** By their ids. A challenge that fails counts only if what it expects follows from quoted words. */
export async function counterexamplesAmong(
  failures: readonly Failed[],
  criteria: readonly string[],
  ask: Ask,
): Promise<Map<string, Challenge["found"]>> {
  if (failures.length === 0) return new Map();
  const { rulings } = await ask(judgeStep, { failures, criteria });
  const fair = failures.flatMap(({ id, number }) => {
    const ruling = rulings.find((one) => one.number === number);
    if (!ruling?.isFair) return [];
    const [input = "", expected = "", actual = ""] = [ruling.input, ruling.expected, ruling.actual].map((value) =>
      clip(oneLine(value), 120),
    );
    return [[id, { input, expected, actual }] as const];
  });
  return new Map(fair);
}
