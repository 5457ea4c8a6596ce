import type { Diff } from "../diffs.ts";
import type { DueWork, Note } from "../types.ts";

const NO_DEPENDENCY = /\bno (?:new )?dependenc|^(?:do not )?add (?:a |any )?(?:new |runtime )?dependenc.*Must not/i;

/** An added dependency is the one breach of a guardrail that code can see without a model. */
export function notesByRules({ guardrails }: DueWork, diffs: readonly Diff[]): Note[] {
  const nameIn = (line: string) => /^\s*"([@\w/.-]+)":\s*"[\^~>]?=?\d+\.[\w.-]+",?\s*$/.exec(line)?.[1];
  const citations = diffs
    .filter(({ path }) => /(?:^|\/)package\.json$/.test(path))
    .flatMap(({ path, added, removed }) =>
      [...added.values()]
        .filter((line) => nameIn(line) && !["version", "node", ...removed.map(nameIn)].includes(nameIn(line)))
        .map((quote) => ({ path, quote })),
    );
  return guardrails.flatMap((text, index) =>
    NO_DEPENDENCY.test(text)
      ? citations.map((citation) => ({
          ...citation,
          kind: "guardrail" as const,
          about: String(index + 1),
          text: "",
          isMajor: true,
        }))
      : [],
  );
}
