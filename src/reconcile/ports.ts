import { z } from "zod";
import type { Ports } from "../config/ports.ts";
import { NeedsPerson } from "../core/errors.ts";
import { createAsk, type Ledger } from "../model/ask.ts";
import { answeredEscalations } from "../thread/escalations.ts";
import { tokensIn } from "../thread/record.ts";
import { eventsIn, tokensSpent } from "../thread/thread.ts";
import type { Pass } from "./pass.ts";

const BUDGET = "budget";

const callEvent = z.object({ type: z.literal("model"), input: z.string(), answer: z.unknown() });

/** `freshTries` counts the times that people have asked for the same thing to be looked at again. */
export async function portsFor(pass: Pass, freshTries = 0): Promise<Ports> {
  const { config, base } = await pass.settings();
  const ledger = ledgerIn(pass, config.model.tokenBudget, freshTries);
  return {
    ask: createAsk(pass.provider, config.model, ledger),
    usesModel: pass.provider !== undefined,
    repo: base.repo,
    config,
  };
}

/** Answers and spend are kept in the item's own records, so a pass never pays twice for one question. */
function ledgerIn(pass: Pass, budget: number, freshTries: number): Ledger {
  const answered = answeredEscalations(pass.thread);
  return {
    epoch: freshTries + answered.filter(({ cause }) => cause !== BUDGET).length,
    recall(key) {
      const unwritten = pass.journal.flatMap((event) => callEvent.safeParse(event).data ?? []);
      return [...eventsIn(pass.thread.posts, callEvent), ...unwritten].findLast(({ input }) => input === key)?.answer;
    },
    approveCall() {
      const spent = tokensSpent(pass.thread) + tokensIn(pass.journal);
      if (spent - (answered.findLast(({ cause }) => cause === BUDGET)?.mark ?? 0) < budget) return;
      throw new NeedsPerson({
        cause: BUDGET,
        mark: spent,
        reason: `This item has spent ${spent.toLocaleString("en")} tokens, which uses up its budget (\`model.tokenBudget\`).`,
        evidence: [],
        choices: [{ id: "more", label: `Go on, with ${budget.toLocaleString("en")} more` }],
      });
    },
    keep({ skill, key, tokens, answer }) {
      pass.journal.push({ type: "model", subject: skill, input: key, tokens, answer });
    },
  };
}
