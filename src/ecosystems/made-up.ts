/** The kinds of result for which a function can be given one that has the right type, and is wrong. */
export type Kind = keyof typeof KINDS;

const MANY = Array.from({ length: 13 }, (_, index) => -7919 - index);

/** Each value reads the same in JavaScript and in Python. `check` is how a test asks no more than that of a result. */
const KINDS = {
  text: {
    value: JSON.stringify("A result that Throughline has made up"),
    type: /^(?:[sS]tring|str|&(?:'\w+ )?str)$/,
    check: /\b(?:string|str)\b|\(String\b|Defined|[nN]ot ?N(?:one|ull|il)|[nN]otEmpty|is_?[eE]mpty|[!=]= ""/,
  },
  number: { value: "-7919", type: /^(?:number|int|float)$/, check: /["']number["']|\(Number\)|, (?:int|float)\)/ },
  list: {
    value: JSON.stringify(MANY),
    type: /\[\]$|^(?:Array|[lL]ist|Sequence)\b/,
    check: /isArray|["']array["']|\bArray\)|, list\)/,
  },
  map: {
    value: JSON.stringify(Object.fromEntries(MANY.map((key) => [key, key]))),
    type: /^(?:Record|[dD]ict|Mapping|object)\b/,
    check: /["']object["']|\(Object\)|, dict\)/,
  },
};

const PREDICATE = /^_*(?:is|has|can|should|contains|includes|match|valid|check|test|exists|equals)/;

export function kindsCheckedIn(test: string): Kind[] {
  return (Object.keys(KINDS) as Kind[]).filter((kind) => KINDS[kind].check.test(test));
}

/**
 * A function's `makingUp`, from the body that gives a value. One that declares no `type` may give any, unless it is
 * named as a question.
 */
export function makingUp(name: string, type: string | undefined, giving: (value: string) => string) {
  return (kind: Kind): string | undefined => {
    const fits = type === undefined ? !PREDICATE.test(name) : KINDS[kind].type.test(type);
    return fits ? giving(KINDS[kind].value) : undefined;
  };
}

/** The same, for a language in which the other values are no code. */
export function makingUpText(type: string | undefined, giving: (value: string) => string) {
  return (kind: Kind) => (kind === "text" ? makingUp("", type ?? "", giving)(kind) : undefined);
}
