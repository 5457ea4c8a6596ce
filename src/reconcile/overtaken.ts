import { setTimeout as sleep } from "node:timers/promises";
import { readThread } from "../github/read-thread.ts";
import { flushJournal } from "./apply.ts";
import type { Pass } from "./pass.ts";

/** Time for a replica to catch up, which also keeps a longer lag from making passes spin. */
const CATCH_UP_MS = 500;

/** Hands an overtaken pass's item to another. Of what it has not written, only the model's answers are worth keeping. */
export async function startOver(pass: Pass): Promise<void> {
  pass.wakes.add(pass.item.number);
  await sleep(CATCH_UP_MS);
  const journal = pass.journal.filter(({ type }) => type === "model");
  if (journal.length === 0) return;
  await flushJournal({ ...pass, journal, thread: await readThread(pass.github, pass.item) }).catch(() => {});
}
