import { z } from "zod";

// Records store these words, so none may be renamed.
export const DIMENSIONS = ["goal", "constraints", "success", "priority", "context"] as const;
export const WORK_TYPES = ["user-value", "engineering"] as const;
export const KINDS = ["new", "keep", "inspect", "manual"] as const;
export const WEIGHTS = ["essential", "supplementary"] as const;
export const RESULTS = ["proved", "supported", "accepted", "unproven", "failed"] as const;
export const PERSONAS = ["Simplicity", "Reification", "Invariance", "Multistability"] as const;
export const MODES = ["solo", "team", "auto"] as const;

const [text, number, flag] = [z.string(), z.number(), z.boolean()];

const criterionOutcome = z.object({
  tag: text,
  /** Names the criterion's wording, so that a result never carries over to an amended one. */
  wording: text,
  result: z.enum(RESULTS),
  isMet: flag,
  /** The test that proved it, or who accepted it and why. */
  basis: text,
  provedBy: z.object({ titles: text.array(), file: text.optional() }).array().optional(),
});

const listedCriterion = z.object({ id: text, tag: text, text, kind: z.enum(KINDS), weight: z.enum(WEIGHTS) });

/** What a review says of one line. */
export const NOTE = z.object({
  kind: z.enum([
    "contradicts",
    "supports",
    "needed",
    "guardrail",
    "entity",
    "functional",
    "security",
    "quality",
    "architecture",
  ]),
  about: text,
  path: text,
  quote: text,
  text,
  isMajor: flag,
});

const challenge = z.object({
  id: text,
  /** Its test's name holds "challenge" and this. */
  number,
  /** Names the criterion's wording, or the review's finding. Only a criterion has a `tag`. */
  subject: text,
  tag: text.optional(),
  claim: text,
  /** The test file that `code` is added to. */
  path: text,
  code: text,
  /** What it showed when it last failed fairly. That stands until it is seen to pass. */
  found: z.object({ input: text, expected: text, actual: text }).optional(),
});

export type Challenge = z.infer<typeof challenge>;

const attempt = z.object({
  commit: text,
  score: number,
  /** The criteria, axes and checks that stood in the way. */
  failing: text.array(),
  persona: z.enum(PERSONAS).optional(),
  move: text.optional(),
});

/** All that a record can hold, by type. Of the events that share a type and a `subject`, the latest outlives compaction. */
const FIELDS = {
  // On any item
  command: { comment: number, index: number, verb: text, by: text.optional(), answer: z.enum(["reaction", "reply"]) },
  model: { input: text, tokens: number.optional(), answer: z.unknown().optional() },
  notice: { isObstructed: flag },
  escalated: {
    cause: text,
    choices: z.object({ id: text, label: text }).array(),
    evidence: text.array().default([]),
    mark: number.optional(),
    isOffer: flag.optional(),
  },
  chosen: { choice: text, by: text.optional() },

  // On a goal, up to its contract
  /** A guess stands only until the command that started the goal is seen. */
  started: { owner: text, isGuess: flag.optional() },
  /** `input` names what had been said, so that the same words are never rated twice. */
  assessed: { input: text, ambiguity: number.optional() },
  asked: {
    round: number,
    questions: z
      .object({ dimension: z.enum(DIMENSIONS), text, options: text.array(), assumption: text })
      .array()
      .readonly(),
    /** Absent when the question is the tech lead's, after the interview, or the short path's. */
    ambiguity: number.optional(),
  },
  concluded: { workType: z.enum(WORK_TYPES), assumptions: text.array().readonly(), isSmall: flag.optional() },
  planning: { since: number },
  /** The spec is on its branch, and a person is to open its pull request. */
  pushed: { branch: text, afterPull: number.optional() },
  redrafting: {
    /** Names the spec and the plan as they will be once the commit has landed. */
    result: text,
    handled: number.array().readonly(),
    faults: text.array().readonly(),
    reply: text.optional(),
    notApplied: text.array().readonly().optional(),
    highestCriterion: number,
  },
  revised: { feedback: number.array().default([]), highestCriterion: number },
  "role-drafted": { request: number },

  // On a goal under contract
  /** What each task asked for when the goal last looked, by which an amendment's effect is told. */
  terms: { sources: text, tasks: z.record(text, text) },
  amended: { requests: number.array(), highestCriterion: number },
  mode: { mode: z.enum(MODES) },
  dispatch: {
    subject: text,
    /** A subject is dispatched again only when this has changed. */
    about: text,
    isSent: flag,
    /** Names the last word from a person. Both counts run from there. */
    word: text,
    tries: number,
    count: number,
  },
  /** The run that a dispatch started. */
  run: { subject: text, id: number },
  /** Kept once a task's criteria are met, so that its pull requests need not be read again. */
  delivered: {
    subject: text,
    terms: text,
    deliveries: z
      .object({ pull: number, commit: text, alignment: number.optional(), criteria: criterionOutcome.array() })
      .array()
      .readonly(),
  },
  adherence: { lowSince: text.optional(), answers: number },
  unmet: { criteria: text.array() },
  "follow-up": { criteria: text.array() },
  reopened: { escalation: number },
  hotfix: { subject: text },
  aborting: { subject: text },
  shelved: { tasks: text.array().readonly() },
  aborted: { subject: text },

  // On a pull request
  bound: { issues: number.array().readonly() },
  verdict: {
    key: text,
    /** How many `verify` and `accept` commands it took in. After a merge, only another one reopens it. */
    requests: number,
    commit: text,
    diff: text,
    state: z.enum(["success", "neutral", "pending", "failure"]),
    title: text,
    alignment: number.optional(),
    drift: number.optional(),
    criteria: criterionOutcome.array(),
    /** The tests that fail without the change. */
    turned: text.array().optional(),
    blockers: z.object({ id: text, fingerprint: text }).array(),
  },
  /** The criteria of an ordinary issue that a report shows, and those that an `approve` has made binding. */
  offered: { criteria: listedCriterion.array() },
  adopted: { criteria: listedCriterion.array(), comment: number },
  tied: { subject: text, tag: text, wording: text, test: text, comment: number },
  accepted: { subject: text, fingerprint: text, reason: text, commit: text, comment: number },
  /** The failed tries since it was last green, or a person last decided. Only the latest event counts. */
  attempts: {
    /** The escalation whose answer began this count. */
    since: number,
    /** How many attempts there have ever been, and what the last one changed. */
    total: number,
    edit: text,
    attempts: attempt.array(),
    /** Whether every persona had had its turn before the last attempt. */
    isExhausted: flag,
    /** For the implementer. */
    advice: text,
    /** What narrowing the scope would ask of the spec, and what an advisor asks of it. */
    narrowing: text.optional(),
    amendment: text.optional(),
  },
  /** What the model has read of a change: each file's diff by its hash, and what it said. */
  reviewed: {
    basis: text,
    files: z.record(text, text),
    ties: z.object({ criterion: text, test: text, path: text }).array(),
    notes: NOTE.array(),
  },
  challenges: {
    /** For each subject, the diff at which challenges were asked for. */
    asked: z.record(text, text),
    list: challenge.array(),
    /** The run of the checks, as it was when it was first repeated for them. */
    after: z.object({ id: number, attempt: number }).optional(),
  },
  findings: { ids: text.array() },
};

export type EventType = keyof typeof FIELDS;
export type EventOf<T extends EventType> = { readonly type: T; readonly subject?: string } & z.infer<
  z.ZodObject<(typeof FIELDS)[T]>
>;
export type Event = { [T in EventType]: EventOf<T> }[EventType];

const SCHEMAS = new Map(
  Object.entries(FIELDS).map(([type, fields]) => [type, z.object({ type: z.literal(type), ...fields })]),
);

/** Nothing for an event of another type, or for one that lacks its fields: anyone who may edit a comment can write one. */
export function readEvent<T extends EventType>(type: T, stored: { readonly type: string }): EventOf<T> | undefined {
  return stored.type === type ? (SCHEMAS.get(type)?.safeParse(stored).data as EventOf<T> | undefined) : undefined;
}
