/** A cheap test that never misses a command, for deciding whether a comment is worth reading. */
export function mayHoldCommand(body: string): boolean {
  return /\/(?:throughline|tl)\b/i.test(body);
}
