import { z } from "zod";
import { DIMENSIONS } from "../core/events.ts";
import type { Markdown } from "../core/wanted.ts";
import { blocks, code, join, md } from "../thread/safe-text.ts";
import type { Cues } from "./cues.ts";

export const LETTERS = "abcd";
export const MAX_QUESTIONS = 3;
export const WHAT_TESTS_SHOW = "What must tests show before this is done?";
const MAX_QUESTION_LENGTH = 200;
const MAX_OPTION_LENGTH = 160;

export const questionSchema = z.object({
  dimension: z.enum(DIMENSIONS),
  text: z.string().min(1).max(MAX_QUESTION_LENGTH),
  /** The first is the recommended one. With none, the question can only be answered in one's own words. */
  options: z.array(z.string().min(1).max(MAX_OPTION_LENGTH)).max(LETTERS.length),
  /** What is taken as true if the question is never answered. */
  assumption: z.string(),
});

export type Question = z.infer<typeof questionSchema>;

/** Under rules. Each option says what ought to happen, so none is a report's title, which says what does. */
export function questionOnTests({ expectations, error, hasExample }: Cues, first: readonly string[] = []): Question {
  const noError = error && hasExample ? [`The issue's example no longer raises \`${error}\`.`] : [];
  const safe = [...first, ...noError];
  // A sentence that only sounds like an expectation may be picked, but is never the recommended option.
  const options = [...new Set(safe.length > 0 ? [...safe, ...expectations.map(({ text }) => text)] : [])]
    .filter((text) => text.length <= MAX_OPTION_LENGTH)
    .slice(0, 3);
  return {
    dimension: "success",
    text:
      options.length > 0 ? WHAT_TESTS_SHOW : `${WHAT_TESTS_SHOW} List each thing: what goes in, and what comes out.`,
    options,
    assumption: "The only criterion is made from the title.",
  };
}

export function questionsText(questions: readonly Question[]): Markdown {
  return blocks(
    ...questions.map(({ text, options }, index) => {
      const lettered = options.map(
        (option, place) => md`- **${LETTERS[place]}** ${option}${place === 0 && md` _(recommended)_`}`,
      );
      const offered = options.length === 1 ? md`_Suggested:_ ${options[0]}` : join(lettered, "\n");
      return blocks(md`**${index + 1}.** ${text}`, offered);
    }),
  );
}

export function howToAnswer(questions: readonly Question[]): Markdown {
  const numbers = (hasOptions: boolean) =>
    questions.flatMap(({ options }, index) => (options.length > 0 === hasOptions ? [index + 1] : []));
  const [lettered, open] = [numbers(true), numbers(false)];
  const choices = questions.flatMap(({ options }, index) => (options.length > 1 ? [`${index + 1}a`] : []));
  const picks = choices.length > 0 && code(choices.join(" "));
  if (open.length === 0 && !picks) return md`**Next:** reply ${code("defaults")} to agree, or in your own words.`;
  if (open.length === 0) return md`**Next:** reply ${picks}, or ${code("defaults")}, or in your own words.`;
  if (questions.length === 1) return md`**Next:** reply in your own words, or edit the issue. This one has no default.`;
  const inWords = md`**Next:** answer ${join(open, " and ")} in your own words, on a line that starts ${code(`${open[0]}.`)}`;
  return lettered.length > 0
    ? md`${inWords} For the rest, ${join([picks, code("defaults")], " or ")} will do.`
    : inWords;
}
