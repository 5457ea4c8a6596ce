import { once } from "node:events";
import { UserError } from "../../core/errors.ts";
import { EXIT } from "./exit-codes.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Turns Ctrl-C, or a closed terminal, into an abort, so that the work can clean up after itself. A second one ends it at once. */
export async function untilInterrupted<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = () =>
    controller.signal.aborted ? process.exit(EXIT.couldNotRun) : controller.abort(new UserError("Interrupted."));
  // Not `once`: while a child runs, execa kills this process on a signal for which it finds no other listener.
  for (const signal of SIGNALS) process.on(signal, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of SIGNALS) process.off(signal, abort);
  }
}

/** For a server, whose work is to wait for that and then to close. */
export function untilStopped<T>(work: (stopped: Promise<unknown>) => Promise<T>): Promise<T> {
  return untilInterrupted((signal) => work(once(signal, "abort")));
}
