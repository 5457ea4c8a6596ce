import { stringify } from "yaml";
import type { Ports } from "../config/ports.ts";
import type { Config } from "../config/schema.ts";
import { NeedsPerson } from "../core/errors.ts";
import { RETRY } from "../core/escalation.ts";
import { type Problem, type Reading, schemaProblems, unreadable } from "../core/problem.ts";
import type { Repo } from "../core/repo.ts";
import { TIERS } from "../core/role.ts";
import type { Ask, Step } from "../core/step.ts";
import { hashOf } from "../thread/hash.ts";
import { redact } from "../thread/secrets.ts";
import { type Ledger, ledgerIn, type Records } from "./ledger.ts";
import { type Library, libraryOf } from "./library.ts";
import { type Provider, WAS_CUT_OFF } from "./provider.ts";

const TRIES = 2;
/** Code keeps its lines and its quotes, and only its indentation holds it apart from the rest. */
const AS_WRITTEN = {
  indent: 1,
  indentSeq: false,
  lineWidth: 0,
  blockQuote: "literal",
  aliasDuplicateObjects: false,
} as const;

type Model = {
  readonly provider: Provider;
  readonly names: Config["model"];
  readonly ledger: Ledger;
  readonly library: Library;
};

export type Surroundings = {
  readonly provider: Provider | undefined;
  readonly config: Config;
  readonly repo: Repo;
  /** Where skills and roles come from, when that is not `repo`. */
  readonly home?: Repo;
  readonly records?: Records;
  /** The times that people have asked for the same thing to be looked at again. */
  readonly freshTries?: number;
};

export function createPorts(surroundings: Surroundings): Ports {
  const { provider, config, repo, home = repo, records, freshTries } = surroundings;
  const library = libraryOf(home);
  const ledger = ledgerIn(
    records ?? { thread: { posts: [], remarks: [] }, journal: [] },
    config.model.tokenBudget,
    freshTries,
  );
  const ask: Ask = provider
    ? (step, input) => askModel(step, input, { provider, names: config.model, ledger, library })
    : askRules;
  return {
    ask,
    usesModel: provider !== undefined,
    repo,
    config,
    withoutModel: () => createPorts({ ...surroundings, provider: undefined }),
    roles: library.roles,
    tokensSpent: ledger.spent,
    now: new Date(),
  };
}

async function askRules<I, O>(step: Step<I, O>, input: I): Promise<O> {
  const { value, problems } = check(step, input, step.byRules(input));
  if (value === undefined) throw unanswered(`Without a model, the ${step.skill} step found no valid answer.`, problems);
  return value;
}

async function askModel<I, O>(step: Step<I, O>, input: I, { provider, names, ledger, library }: Model): Promise<O> {
  const shown = step.show ? step.show(input) : input;
  const key = hashOf([step.skill, shown, ledger.epoch]);
  // A kept answer is checked like a new one: a record grants nothing.
  const recalled = ledger.recall(key);
  const kept = recalled === null ? step.inDoubt?.(input) : check(step, input, recalled).value;
  if (kept !== undefined) return kept;

  const skill = await library.skill(step.skill);
  const question = redact(typeof shown === "string" ? shown : `Input, as YAML:\n${stringify(shown, AS_WRITTEN)}`);
  const subject = [step.skill, step.subject?.(input)].filter(Boolean).join(" ");
  let tier = step.tier?.(input) ?? skill.tier;
  let reading: Reading<O> = { value: undefined, problems: [] };
  for (let attempt = 1; attempt <= TRIES; attempt++) {
    ledger.approveCall();
    const reasons = reading.problems.map(({ message }) => `- ${message}`).join("\n");
    const prompt = reasons === "" ? question : `${question}\n\nYour last answer was refused. Mend this:\n${reasons}`;
    const request = {
      skill: step.skill,
      key: hashOf([key, attempt]),
      tier,
      model: names[tier] ?? "",
      schema: step.schema,
      wasCutOff: reading.problems.some(({ message }) => message === WAS_CUT_OFF),
    };
    const completion = await provider({ ...request, instructions: skill.body, prompt });
    reading =
      completion.outcome === "answered" ? checkJson(step, input, completion.text) : unreadable(completion.reason);
    const isLast = attempt === TRIES || completion.outcome === "impossible";
    const answer = reading.value ?? (isLast ? step.inDoubt?.(input) : undefined);
    // Having ended in doubt is kept too, as `null`, so that it is not paid for again.
    ledger.keep({ subject, key, tokens: completion.tokens, answer: reading.value ?? (answer && null) });
    if (answer !== undefined) return answer;
    if (isLast) break;
    if (step.inDoubt) tier = TIERS[TIERS.indexOf(tier) + 1] ?? tier;
  }
  throw unanswered(`The model gave no usable answer in the ${step.skill} step.`, reading.problems);
}

function checkJson<I, O>(step: Step<I, O>, input: I, text: string): Reading<O> {
  let answer: unknown;
  try {
    answer = JSON.parse(
      redact(text)
        .trim()
        .replace(/^```(?:json)?\s*|\s*```$/g, ""),
    );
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

function unanswered(reason: string, problems: readonly Problem[]): NeedsPerson {
  const choices = [{ id: RETRY, label: "Try again, with any edits made since" }] as const;
  return new NeedsPerson({ cause: "step", reason, evidence: problems.map(({ message }) => message), choices });
}
