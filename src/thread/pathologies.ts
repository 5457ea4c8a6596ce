const MAX_MARKS = 1_000;
const MARK = /[*_~[\]]/g;
const BLOCK_START = /(?=\n[ \t]*(?:\n|[-*+|] |\d+[.)] ))/;
const DEEP_NESTING = /^( {60}|[ \t]{0,59}\t{15}|(?:[ \t]*(?:>|[-*+] |\d{1,9}[.)] )){20})(.*)$/gm;
// Noncharacters, which no text holds, stand in for the characters at the same places in MASKED.
const MASKED = "*_~[]>-+.)\n";
const FIRST_MASK = 0xfdd0;

/**
 * Parsing takes quadratic time in the marks of one paragraph, and recurses on nesting. Past these limits, which no
 * prose comes near, marks are read as plain characters. The text keeps its length, so positions still hold.
 */
export function withoutPathologies(source: string): string {
  return source
    .replace(DEEP_NESTING, (_, allowed: string, rest: string) => allowed + rest.replace(/[*>+.)-]/g, mask))
    .split(BLOCK_START)
    .map((block) => ((block.match(MARK)?.length ?? 0) > MAX_MARKS ? block.replace(MARK, mask) : block))
    .join("");
}

/** Many lines as one, in which nothing is a mark. */
export function maskLineEnds(text: string): string {
  return text.replace(/[*_~[\]]|\n(?!\n*$)/g, mask);
}

export function unmasked(text: string): string {
  return text.replace(/[\uFDD0-\uFDDA]/g, (character) => MASKED.charAt(character.charCodeAt(0) - FIRST_MASK));
}

function mask(character: string): string {
  return String.fromCharCode(FIRST_MASK + MASKED.indexOf(character));
}
