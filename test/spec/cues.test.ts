import { expect, test } from "vitest";
import { cuesIn } from "../../src/spec/cues.ts";

const cues = (text, title = "Export") => cuesIn({ title, issue: { text, url: "" }, decisions: [], comments: [] });
const firm = (text) =>
  cues(text)
    .expectations.filter(({ isFirm }) => isFirm)
    .map((expectation) => expectation.text);

test.each([
  [
    "### Expected behaviour\nThe file is read without\nan error. We noticed this in March.",
    ["The file is read without an error."],
  ],
  ["### Expected\nTotal is 4. It should have two decimals.", ["Total is 4.", "It should have two decimals."]],
  ["I think `total(x**2)` should return 4.", ["I think `total(x**2)` should return 4."]],
  ["`render()` should give:\n\n```\n<p>a</p>\n```", ["`render()` should give `<p>a</p>`"]],
  ["### Expected\n```\n[1, 2]\n[3]\n```", ["The issue's example gives the result that the issue shows as expected."]],
])("%j states a criterion", (text, expected) => {
  expect(firm(text)).toEqual(expected);
});

test.each([
  "It should be easy to fix in `orders.js`.",
  "We should replace it with `return s`.",
  "### Test cases\nIt returns `[[1]]`, which is wrong.",
  "### Notes\n`total()` should round.",
  "Maybe `total()` should round?",
  "`total()` should look like the table below.",
  "`total()` should be faster.",
  "Line 12 of `orders.js` should read `x` instead.",
  "### Expected\nOne of these:\n- An error is raised for the value.\n- The value is ignored by the export.",
])("%j states none", (text) => {
  expect(firm(text)).toEqual([]);
});

test.each([
  ["[Bug]: export crashes on commas", "bug"],
  ["export should fail on a missing total", "request"],
  ["ENH: add a PDF export", "request"],
  ["Export and printing", "topic"],
])("the title %j is a %s", (title, intent) => {
  expect(cues("", title).intent).toBe(intent);
});

test.each([
  ["Add a PDF export", true],
  ["export should fail on a missing total", true],
  ["Update fails on Windows", false],
  ["Add button does nothing", false],
  ["Update wipes my settings", false],
  ["Division gives: argument should be a number", false],
])("whether the title %j says what is wanted: %s", (title, isWish) => {
  expect(cues("", title).isTitleAWish).toBe(isWish);
});
