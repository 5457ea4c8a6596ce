import type { TestRun } from "../../evidence/evidence.ts";
import type { TestCase } from "../../evidence/test-case.ts";
import { takingAnyValue } from "./any-value.ts";
import { readingBack } from "./echoes.ts";
import { withEmptyLoops } from "./empty-loops.ts";
import { ignoringErrors } from "./ignored-errors.ts";
import type { Inquiry } from "./inquiry.ts";
import { mockingTheChange } from "./mocks.ts";
import { goingByTheText } from "./source-readers.ts";
import { needingTestOnlyCode } from "./test-only-code.ts";
import { needingOnlyUnaskedCode } from "./unasked.ts";

type Doubts = Pick<
  TestRun,
  | "hasEmptyLoops"
  | "readsSource"
  | "takesAnyValue"
  | "needsTestOnlyCode"
  | "readsBack"
  | "mocks"
  | "ignoresErrorOf"
  | "needsOnly"
>;

/**
 * Finds the tests that go from red to green and still show nothing. The syntax only names suspects, of which most
 * changes have none, and a run decides.
 */
export async function runDoubts(inquiry: Inquiry): Promise<(test: TestCase) => Doubts> {
  const [loops, readers] = [await withEmptyLoops(inquiry), await goingByTheText(inquiry)];
  const [lenient, testOnly] = [await takingAnyValue(inquiry), await needingTestOnlyCode(inquiry)];
  const [echoes, mocks] = [await readingBack(inquiry), await mockingTheChange(inquiry)];
  const [ignored, unasked] = [await ignoringErrors(inquiry), await needingOnlyUnaskedCode(inquiry)];
  return (test) => ({
    hasEmptyLoops: loops.has(test) || undefined,
    readsSource: readers.has(test) || undefined,
    takesAnyValue: lenient.has(test) || undefined,
    needsTestOnlyCode: testOnly.has(test) || undefined,
    readsBack: echoes.get(test),
    mocks: mocks.get(test),
    ignoresErrorOf: ignored.get(test),
    needsOnly: unasked.get(test),
  });
}
