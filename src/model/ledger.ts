import { NeedsPerson } from "../core/errors.ts";
import { RETRY } from "../core/escalation.ts";
import type { Event } from "../core/events.ts";
import { answeredEscalations } from "../thread/escalations.ts";
import { MODEL_CALL, tokensIn } from "../thread/record.ts";
import { eventsIn, type Thread, tokensSpent } from "../thread/thread.ts";

const BUDGET = "budget";

export type Call = {
  readonly subject: string;
  readonly key: string;
  readonly tokens: number;
  readonly answer?: unknown;
};

/** Where a pass finds what earlier passes asked, and leaves what it asks. */
export type Ledger = {
  /** Changes when a person asks for a fresh try, so that old answers are not reused. */
  readonly epoch: number;
  spent(): number;
  recall(key: string): unknown;
  /** Throws when no more may be spent. */
  approveCall(): void;
  keep(call: Call): void;
};

/** An item's thread as it stands, and the events that are yet to be written to it. */
export type Records = { readonly thread: Thread; readonly journal: Event[] };

/** Answers and spend are kept in the item's own records, so no question is paid for twice. */
export function ledgerIn(records: Records, budget: number, freshTries = 0): Ledger {
  const answered = answeredEscalations(records.thread);
  const spentSoFar = () => tokensSpent(records.thread) + tokensIn(records.journal);
  return {
    spent: spentSoFar,
    epoch: freshTries + answered.filter(({ chosen }) => chosen === RETRY).length,
    recall(key) {
      const calls = eventsIn({ ...records.thread, unwritten: records.journal }, "model");
      return calls.findLast(({ input }) => input === key)?.answer;
    },
    approveCall() {
      const spent = spentSoFar();
      if (spent - (answered.findLast(({ cause }) => cause === BUDGET)?.mark ?? 0) < budget) return;
      throw new NeedsPerson({
        cause: BUDGET,
        mark: spent,
        reason: `This item has spent ${spent.toLocaleString("en")} tokens, which uses up its budget (\`model.tokenBudget\`).`,
        evidence: [],
        choices: [{ id: "more", label: `Go on, with ${budget.toLocaleString("en")} more` }],
      });
    },
    keep({ subject, key, tokens, answer }) {
      records.journal.push({ type: MODEL_CALL, subject, input: key, tokens, answer });
    },
  };
}
