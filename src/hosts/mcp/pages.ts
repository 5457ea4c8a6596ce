import { UserError } from "../../core/errors.ts";

/** Claude Code warns of a result over 10,000 tokens and refuses one over 25,000. Code takes about three bytes a token. */
export const MAX_PAGE_BYTES = 30_000;

/** Hands out a long result a page at a time. A new result drops what is left of the last. */
export function createPages() {
  let rest = "";
  const next = (): string => {
    if (rest === "") throw new UserError("The last result has no more pages.");
    const { read } = new TextEncoder().encodeInto(rest, new Uint8Array(MAX_PAGE_BYTES));
    const page = rest.slice(0, read);
    rest = rest.slice(read);
    return rest === "" ? page : `${page}\n[Cut here. Call \`more\` for the rest before you go on.]`;
  };
  return {
    next,
    first(text: string): string {
      rest = text;
      return text === "" ? "" : next();
    },
  };
}
