import { expect, test } from "vitest";
import { isPowerless } from "../../../src/runner/fit-workflow.ts";

const READS = "permissions: { contents: read }\n";

test.each([
  [`${READS}jobs: { a: {} } # no secrets here`, true],
  ["jobs: { a: { permissions: read-all } }", true],
  ["jobs: { a: {} }", false],
  [`${READS}jobs: { a: { permissions: { id-token: "write" } } }`, false],
  [`${READS}jobs: { a: { secrets: inherit } }`, false],
  [`${READS}env: { A: "\${{ format('{0}', Secrets.KEY) }}" }`, false],
  ["jobs: [", false],
])("a workflow is fit for challenges only if it plainly has no power (%#)", (text, isFit) => {
  expect(isPowerless(text)).toBe(isFit);
});
