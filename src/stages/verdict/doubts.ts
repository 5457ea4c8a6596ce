import type { TestRun } from "../../evidence/evidence.ts";
import { namesIn } from "../../spec/code-names.ts";
import { inBackticks } from "../../thread/markdown.ts";

/** Why a test says nothing of a criterion, as the end of a sentence about it, and what would mend that. */
export type Shortfall = { readonly fault: string; next(title: string): string };

export const NOTHING = /\b(?:none|null|nil|undefined|nothing|false|zero|0|empty)\b/i;
export const A_REFUSAL = /throw|rais|panic|reject|refus|fail|error|exception|valid|check|assert|must\b|requir|only\b/i;
const NONE = /\b(?:no|not|never)\b/i;
const ANY_VALUE = /random|unique|non-?empty|not empty|\b(?:an?|type) `?(?:string|number|list|array|object|dict)\W*$/i;
const ANNOUNCING =
  /\b(?:new|add(?:s|ed)?|way|function|method|helper|utility|api|option|provide[sd]?|offer(?:s|ed)?|expose[sd]?|can|possible|able|lets?|allows?|supports?)\b/;
const KEEPING =
  /expos|stor(?:e|ing)|sav(?:e|ing)|keep|kept|preserv|retain|remember|record|cop(?:y|ie)|clon|carr(?:y|ie)|inherit|propagat|forward|pass(?:es|ed|ing)\b|availab|accessib|attribute|getter|\bfield\b|\bproperty\b|\bsets?\b(?! to)|\bread back|round.?trip/i;

/** What a run on altered code or altered tests has shown against a test, unless its criterion asks for just that. */
export function doubtAbout(test: TestRun, criterion: string): Shortfall | undefined {
  if (test.hasEmptyLoops && !NOTHING.test(criterion) && !NONE.test(criterion))
    return {
      fault: "asserts only in loops that never run",
      next: (title) => `make ${title} assert that there is something to loop over`,
    };
  if (test.readsSource)
    return {
      fault: "goes by the text of a source file, and not by what its code does",
      next: (title) => `make ${title} call the code, and assert the result`,
    };
  if (test.takesAnyValue && !ANY_VALUE.test(criterion))
    return {
      fault: "also passes when the new code gives a made-up value of the right type",
      next: (title) => `make ${title} assert the value`,
    };
  if (test.needsTestOnlyCode)
    return {
      fault: "needs only code that is compiled for tests alone",
      next: () => "make the change in the code that users get",
    };
  const { readsBack, mocks, ignoresErrorOf } = test;
  if (readsBack && !KEEPING.test(criterion.replace(/`[^`]*`/g, "")) && !isReadIn(criterion, readsBack))
    return {
      fault: `needs the change only to read back the ${inBackticks(readsBack)} that it gives`,
      next: (title) => `make ${title} assert what ${inBackticks(readsBack)} does`,
    };
  if (mocks)
    return {
      fault: `runs a mock in place of ${inBackticks(mocks)}, which is a part of this change`,
      next: (title) => `let ${title} use the real ${inBackticks(mocks)}`,
    };
  if (ignoresErrorOf && !A_REFUSAL.test(criterion))
    return {
      fault: `passes although ${inBackticks(ignoresErrorOf)} throws, since the tests catch that and go on`,
      next: (title) => `let ${title} fail when ${inBackticks(ignoresErrorOf)} throws`,
    };
  return undefined;
}

/**
 * For want of a model to read it: a criterion that names old things, and announces nothing new, asks for a change to
 * those. A new function meets it only if the criterion at least says what that is named for.
 */
export function doubtWithoutAModel({ needsOnly }: TestRun, criterion: string): Shortfall | undefined {
  if (!needsOnly || namesIn(criterion).length === 0) return undefined;
  const prose = criterion.replace(/`[^`]*`/g, "").toLowerCase();
  const [purpose = ""] = needsOnly
    .split(/(?<=[a-z\d])(?=[A-Z])|_/)
    .filter((word) => !/^(?:|to|is|has|[gs]et|new|from|as|with|into|try|must)$/i.test(word));
  if (ANNOUNCING.test(prose) || prose.includes(purpose.slice(0, 4).toLowerCase())) return undefined;
  return {
    fault: `needs only the new ${inBackticks(needsOnly)}, which the product does not use and the criterion does not name`,
    next: (title) => `let the product use ${inBackticks(needsOnly)}, and make ${title} go that way`,
  };
}

/** As in "`error.code` is …", or "`getLimit` gives …". */
function isReadIn(criterion: string, member: string): boolean {
  const isGetter = /^(?:[gG]et|[iI]s|[hH]as)[A-Z_]/.test(member);
  return (
    criterion.includes(`.${member}`) || criterion.includes(`${member}()`) || (isGetter && criterion.includes(member))
  );
}
