import type { File } from "../../../core/repo.ts";
import { languageOf } from "../../../ecosystems/languages.ts";

/** Numbers, plain strings, truth values, and lists of those. Nothing in it can be a call, or fill a string in. */
const LITERAL = /(?:-?\d+(?:\.\d+)?\b|"[^"\\$`\n]*"|'[^'\\$`\n]*'|[Tt]rue|[Ff]alse|null|None|nil|[[\], ])/.source;
const CALL = `(?:[A-Za-z_]\\w*(?:\\.|::))?[A-Za-z_]\\w*\\(${LITERAL}*\\)`;
const VALUE = `\`(?<quoted>${LITERAL}+)\`|(?<bare>-?\\d+(?:\\.\\d+)?)`;
const EXAMPLE = new RegExp(`^\`(?<call>${CALL})\` (?:should |must )?(?:returns?|gives?|is|equals?) (?:${VALUE})\\.?$`);

/** Such as "`fine(90)` returns 500". */
export function exampleIn(criterion: string): { call: string; value: string } | undefined {
  const { call, quoted, bare } = EXAMPLE.exec(criterion.trim())?.groups ?? {};
  const value = quoted ?? bare;
  return call === undefined || value === undefined ? undefined : { call, value };
}

/** A criterion that is itself an example, as a test in the style of `proof`. */
export function literalTestFor(criterion: string, proof: File, number: number): string | undefined {
  const example = exampleIn(criterion);
  return example && languageOf(proof.path)?.exampleTest({ ...example, number, like: proof.text });
}
