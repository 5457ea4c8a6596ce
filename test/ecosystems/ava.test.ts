import { expect, test } from "vitest";
import { ava } from "../../src/ecosystems/node/runners/ava.ts";

const PATHS = ["src/trim.js", "src/__tests__/trim.mjs", "test/a/pad.test.js", "test/b/pad.js", "test/test-cut.js"];

test.each([
  ["trim › drops", undefined, "src/__tests__/trim.mjs"],
  ["a › pad › fills", undefined, "test/a/pad.test.js"],
  ["cut › cuts", undefined, "test/test-cut.js"],
  ["pad › fills", undefined, undefined],
  ["pad › fills", ["test/b/pad.js", "test/test-cut.js"], "test/b/pad.js"],
  ["fills", ["test/b/pad.js"], "test/b/pad.js"],
  ["fills", undefined, undefined],
])("ava's %j, with %j selected, is in %s", (title, selected, file) => {
  const { cases } = ava.read({ stdout: `TAP version 13\nok 1 - ${title}\n1..1\n`, paths: PATHS, selected });
  expect(cases.map((one) => one.file)).toEqual([file]);
});

test("a test that ava gives up on has not failed, since another may be what hangs", () => {
  const stuck =
    "  ---\n    message: Exited because no new tests completed within the last 3000ms of inactivity\n  ...\n";
  const { cases, problem } = ava.read({ stdout: `TAP version 13\nok 1 - a\nnot ok 2 - b\n${stuck}1..2\n`, paths: [] });
  expect([cases.map(({ titles }) => titles), problem]).toEqual([[["a"]], "stopped before its last test"]);
});
