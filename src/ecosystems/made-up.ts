/** A result that has the right type, and is wrong. `value` reads the same in JavaScript and in Python. */
export type MadeUp = { readonly type: RegExp; readonly value: string };

const MANY = Array.from({ length: 13 }, (_, index) => -7919 - index);
const TEXT = /^(?:[sS]tring|str|&(?:'\w+ )?str)$/;
const TRUTH = /^bool(?:ean)?$/;

/** `check` is how a test asks a result for no more than its type. */
const KINDS = [
  {
    type: TEXT,
    values: [JSON.stringify("A result that Throughline has made up")],
    check: /\b(?:string|str)\b|\(String\b|Defined|[nN]ot ?N(?:one|ull|il)|[nN]otEmpty|is_?[eE]mpty|[!=]= ""/,
  },
  { type: /^(?:number|int|float)$/, values: ["-7919"], check: /["']number["']|\(Number\)|, (?:int|float)\)/ },
  { type: TRUTH, values: ["1 > 0", "1 < 0"], check: /["']boolean["']|\(Boolean\)|, bool\)/ },
  {
    type: /\[\]$|^(?:Array|[lL]ist|Sequence)\b/,
    values: [JSON.stringify(MANY)],
    check: /isArray|["']array["']|\bArray\)|, list\)/,
  },
  {
    type: /^(?:Record|[dD]ict|Mapping|object)\b/,
    values: [JSON.stringify(Object.fromEntries(MANY.map((key) => [key, key])))],
    check: /["']object["']|\(Object\)|, dict\)/,
  },
].map(({ type, values, check }) => ({ check, results: values.map((value): MadeUp => ({ type, value })) }));

const QUESTION = /^_*(?:is|has|can|should|contains|includes|match|valid|check|test|exists|equals)/;

/** For each type that a test checks for, the results that it must not all accept. */
export function madeUpFor(test: string): (readonly MadeUp[])[] {
  return KINDS.filter(({ check }) => check.test(test)).map(({ results }) => results);
}

/** A function's `makingUp`. One that declares no type may give any, or only a truth if it is named as a question. */
export function makingUp(name: string, declared: string | undefined, giving: (value: string) => string) {
  return ({ type, value }: MadeUp): string | undefined => {
    const fits = declared === undefined ? type === TRUTH || !QUESTION.test(name) : type.test(declared);
    return fits ? giving(value) : undefined;
  };
}

/** The same, for a language whose compiler checks types, and in which the other values are no code. */
export function makingUpText(declared: string | undefined, giving: (value: string) => string) {
  return ({ type, value }: MadeUp) => (type === TEXT && TEXT.test(declared ?? "") ? giving(value) : undefined);
}
