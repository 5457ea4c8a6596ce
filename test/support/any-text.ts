import fc from "fast-check";

/** Fixed, so that a run fails only for a change of ours. PROPERTY_SEED tries another. */
export const RUNS = { numRuns: 300, seed: Number(process.env.PROPERTY_SEED ?? 1) };

/** Strings made of these pieces and of any characters. */
export function textFrom(pieces, maxLength = 12) {
  const piece = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom(...pieces) },
    fc.string({ unit: "grapheme", maxLength: 4 }),
  );
  return fc.array(piece, { maxLength }).map((parts) => parts.join(""));
}

/** Ways in which editors, Windows and the web change a file without anyone meaning to. */
export const anySaving = fc
  .subarray([
    (text) => text.replace(/\n$/, ""),
    (text) => `${text}\n\n`,
    (text) => text.replaceAll("\n", "\r\n"),
    (text) => `\uFEFF${text}`,
  ])
  .map((changes) => (text) => changes.reduce((saved, change) => change(saved), text));
