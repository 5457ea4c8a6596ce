/** The choice that asks the model afresh, where any other reuses its answers. */
export const RETRY = "retry";

export type Choice = { readonly id: string; readonly label: string };

export type Escalation = {
  /** Names what ran out or went wrong, so that whoever raised it can find the answer. */
  readonly cause: string;
  readonly reason: string;
  readonly evidence: readonly string[];
  /** The first choice goes on. Holding is always offered after the last. */
  readonly choices: readonly [Choice, ...Choice[]];
  /** Work goes on without an answer. */
  readonly isOffer?: boolean;
  /** Where a counter stood, for causes that count from the last answer. */
  readonly mark?: number;
};
