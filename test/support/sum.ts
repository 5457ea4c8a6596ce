/** A project in which `sum` subtracts, its fix, and the test that proves it. */
export const HEAD = 'import assert from "node:assert/strict";\nimport { test } from "node:test";\n';
export const manifest = (scripts, more = {}) => ({
  "package.json": JSON.stringify({ type: "module", scripts, ...more }),
});
export const BASE = {
  ...manifest({ test: "node --test" }),
  "src/sum.js": "export const sum = (a, b) => a - b;\n",
  "test/old.test.js": `${HEAD}test("old", () => {});\n`,
};
export const FIX = { "src/sum.js": "export const sum = (a, b) => a + b;\n" };
export const testOf = (body) => ({ "test/new.test.js": `${HEAD}import { sum } from "../src/sum.js";\n${body}\n` });
export const CHANGE = { ...FIX, ...testOf('test("adds", () => assert.equal(sum(1, 2), 3));') };
export const PROVED = { passed: true, blockers: [], tests: { redToGreen: ["adds"] } };
export const config = (checks) => ({ ".github/throughline.yml": `checks:\n  ${checks}\n` });
