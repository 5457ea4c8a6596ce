import { expect } from "vitest";
import { project } from "./project.ts";

export const testsOf = (imports, ...tests) =>
  `import assert from "node:assert/strict";\nimport { test } from "node:test";\n${imports}\n${tests
    .map(([name, body]) => `test("${name}", () => {\n  ${body};\n});\n`)
    .join("")}`;
export const TRIM = 'import { trim } from "../src/trim.js";';
export const OLD = ["drops a space", 'assert.equal(trim(" a"), "a")'];
export const NEW = ["AC-1 drops a tab", 'assert.equal(trim("\\tb"), "b")'];
export const trimming = (pattern, parameters = "text") =>
  `export function trim(${parameters}) {\n  return text.replace(${pattern}, "");\n}\n`;
export const FIXED = { "src/trim.js": trimming("/^\\s/") };
export const BREAKING = { "src/trim.js": trimming("/^\\t/") };

export async function verdict(change, { criteria = "- `trim` drops a tab.", base = {} } = {}) {
  const { check } = await project(
    {
      "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }',
      "issue.md": `## Acceptance criteria\n\n${criteria}\n`,
      "src/trim.js": trimming("/^ /"),
      "test/trim.test.js": testsOf(TRIM, OLD),
      ...base,
    },
    change,
  );
  const result = await check("--contract", "issue.md");
  const unmet = result.criteria.filter((criterion) => criterion.result !== "proved");
  return { ...result, causes: [...result.blockers.map(({ text }) => text), ...unmet.map(({ evidence }) => evidence)] };
}
export const withTests = (...tests) => ({ "test/trim.test.js": testsOf(TRIM, ...tests) });
export const because = (cause) => ({ passed: false, causes: [expect.stringMatching(cause)] });
