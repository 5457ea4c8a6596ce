import { expect, test } from "vitest";
import { merged } from "../../src/reconcile/merge.ts";

const comment = (key, markdown, ...types) => ({
  kind: "comment",
  key,
  text: markdown && { markdown },
  events: types.map((type) => ({ type })),
});

test("changes to one comment become one, with the last text and every event in order", () => {
  expect(merged(comment("status", "a", "terms"), comment("status", undefined, "dispatch"), 1)).toEqual(
    comment("status", "a", "terms", "dispatch"),
  );
  expect(merged(comment("status", "a"), comment("status", "b"), 1)).toEqual(comment("status", "b"));
});

test("nothing is merged into another comment, or another item's", () => {
  expect(merged(comment("status", "a"), comment("notice", "b"), 1)).toBeUndefined();
  expect(merged({ ...comment("revision", "a"), issue: 2 }, { kind: "record", events: [] }, 1)).toBeUndefined();
});

test("of two changes to a label, the later holds", () => {
  const [first, second] = [
    { kind: "labels", issue: 1, add: ["a", "b"], remove: ["c"] },
    { kind: "labels", add: ["c"], remove: ["a"] },
  ];
  expect(merged(first, second, 1)).toMatchObject({ add: ["b", "c"], remove: ["a"] });
});
