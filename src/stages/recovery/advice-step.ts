import type { Step } from "../../core/step.ts";
import type { Persona } from "../../spec/attempts.ts";
import { clip } from "../../thread/markdown.ts";
import { type Advice, type AdviceInput, schema } from "./advice.ts";
import { adviseByRules } from "./advice-by-rules.ts";

const MAX_ADVICE = 700;
const MAX_FILES_SHOWN = 20;
const MAX_PATCH_SHOWN = 4_000;
const MAX_OUTPUT_SHOWN = 3_000;

/** Advice is only advice, so where a model gives none that is usable, the rules' own stands in. */
export function adviceStep(persona: Persona | undefined): Step<AdviceInput, Advice> {
  return {
    skill: persona ? "lateral-thinker" : "advisor",
    schema,
    show: ({ shortfalls, met, attempts, changes, roles }) => ({
      ...(persona ? { persona } : { roles }),
      failing: shortfalls.map(({ id, text, output }) => ({ id, text, output: output?.slice(-MAX_OUTPUT_SHOWN) })),
      met,
      attempts: attempts.map(({ failing, move }) => ({ failing, adviceThatFollowed: move })),
      diffs: changes
        .slice(0, MAX_FILES_SHOWN)
        .map(({ path, patch = "" }) => ({ path, diff: clip(patch, MAX_PATCH_SHOWN) })),
    }),
    verify({ observation, move, amendment }, { shortfalls, attempts }) {
      const ids = shortfalls.map(({ id }) => id);
      const faults = [
        !ids.some((id) => `${observation} ${move}`.includes(id)) && `name what fails, by its id: ${ids.join(", ")}`,
        [observation, move, amendment].some(({ length }) => length > MAX_ADVICE) &&
          `keep each part under ${MAX_ADVICE} characters`,
        attempts.some((attempt) => attempt.move === move) && "that move was advised before; give a different one",
        amendment !== "" &&
          !shortfalls.some(({ kind }) => kind === "criterion") &&
          "no criterion fails, so leave `amendment` empty",
      ];
      return faults.flatMap((message) => (message ? [{ message }] : []));
    },
    byRules: adviseByRules,
    inDoubt: adviseByRules,
  };
}
