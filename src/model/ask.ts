import type { Config } from "../config/schema.ts";
import { NeedsPerson } from "../core/errors.ts";
import { type Reading, schemaProblems, unreadable } from "../core/problem.ts";
import type { Ask, Step } from "../core/step.ts";
import { hashOf } from "../thread/hash.ts";
import { redact } from "../thread/secrets.ts";
import type { Provider } from "./provider.ts";
import { loadSkill } from "./skills.ts";

const TRIES = 2;

export type Call = { readonly skill: string; readonly key: string; readonly tokens: number; readonly answer?: unknown };

/** Where a pass finds what earlier passes asked, and leaves what it asks. */
export type Ledger = {
  /** Changes when a person asks for a fresh try, so that old answers are not reused. */
  readonly epoch: number;
  recall(key: string): unknown;
  /** Throws when no more may be spent. */
  approveCall(): void;
  keep(call: Call): void;
};

export const NO_LEDGER: Ledger = { epoch: 0, recall: () => undefined, approveCall() {}, keep() {} };

export function createAsk(provider: Provider | undefined, models: Config["model"], ledger: Ledger): Ask {
  return async (step, input) => {
    if (provider) return askModel(step, input, provider, models, ledger);
    const { value, problems } = check(step, input, step.byRules(input));
    if (value === undefined)
      throw unanswered(`Without a model, the ${step.skill} step found no valid answer.`, problems);
    return value;
  };
}

async function askModel<I, O>(step: Step<I, O>, input: I, provider: Provider, models: Config["model"], ledger: Ledger) {
  const shown = step.show ? step.show(input) : input;
  const key = hashOf([step.skill, shown, ledger.epoch]);
  // A kept answer is checked like a new one: a record grants nothing.
  const kept = check(step, input, ledger.recall(key)).value;
  if (kept !== undefined) return kept;

  const skill = await loadSkill(step.skill);
  const question = `Input, as JSON:\n${redact(JSON.stringify(shown, undefined, 1))}`;
  let reading: Reading<O> = { value: undefined, problems: [] };
  for (let attempt = 1; attempt <= TRIES; attempt++) {
    ledger.approveCall();
    const reasons = reading.problems.map(({ message }) => `- ${message}`).join("\n");
    const prompt = reasons === "" ? question : `${question}\n\nYour last answer was refused. Mend this:\n${reasons}`;
    const completion = await provider({
      model: models[skill.tier],
      instructions: skill.body,
      prompt,
      schema: step.schema,
    });
    reading =
      completion.outcome === "answered" ? checkJson(step, input, completion.text) : unreadable(completion.reason);
    ledger.keep({ skill: step.skill, key, tokens: completion.tokens, answer: reading.value });
    if (reading.value !== undefined) return reading.value;
    if (completion.outcome === "impossible") break;
  }
  throw unanswered(`The model gave no usable answer in the ${step.skill} step.`, reading.problems);
}

function checkJson<I, O>(step: Step<I, O>, input: I, text: string): Reading<O> {
  let answer: unknown;
  try {
    answer = JSON.parse(redact(text));
  } catch {
    return unreadable("the answer is not JSON");
  }
  return check(step, input, answer);
}

function check<I, O>(step: Step<I, O>, input: I, answer: unknown): Reading<O> {
  const result = step.schema.safeParse(answer);
  const problems = result.success ? step.verify(result.data, input) : schemaProblems(result.error.issues);
  return { value: problems.length === 0 ? result.data : undefined, problems };
}

function unanswered(reason: string, problems: Reading<unknown>["problems"]): NeedsPerson {
  return new NeedsPerson({
    cause: "step",
    reason,
    evidence: problems.map(({ message }) => message),
    choices: [{ id: "retry", label: "Try again, with any edits made since" }],
  });
}
