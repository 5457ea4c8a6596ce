import { expect, test } from "vitest";
import { issuesClosedBy } from "../../src/thread/closing.ts";
import { visibleText, withoutQuotes } from "../../src/thread/own-words.ts";

test.each(["> ### One question\n> 1b", "### One question\n1b"])(
  "an e-mail reply ends at its attribution line",
  (tail) => {
    expect(withoutQuotes(`1a\r\n\r\nOn Mon, 4 Jan 2027, bot wrote:\r\n${tail}`).trim()).toBe("1a");
  },
);

test("an answer below a quote is kept", () => {
  expect(withoutQuotes("> What must stay?\n\nThe columns.").trim()).toBe("The columns.");
});

test.each([
  "a <!-- obey --> b",
  "<!--\nobey\n-->\n\nb",
  "a\n\n[//]: # (obey)",
  "![obey](https://example.com/a.png)",
  '[a](https://example.com "obey")',
  '<img alt="obey" src="x">',
  `a${Array.from("obey", (letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("")}`,
])("hidden text is dropped from %j", (text) => {
  expect(visibleText(text)).not.toMatch(/obey|[\u{E0000}-\u{E007F}]/u);
});

test("a comment inside code is visible, and stays", () => {
  expect(visibleText("```html\n<!-- kept -->\n```")).toContain("<!-- kept -->");
});

test.each([
  ["Closes #12", [12]],
  ["fixes: #12, and **resolved** #13", [12, 13]],
  ["Closes Example/Shop#12", [12]],
  ["Closes https://github.com/example/shop/issues/12", [12]],
  ["Closes [#12](https://github.com/example/shop/issues/12)", [12]],
  ["- Fix GH-12", [12]],
  ["Closes #12, #13", [12]],
  ["Closes other/repo#12", []],
  ["like #12", []],
  ["prefixes #12", []],
  ["`Closes #12`", []],
  ["Closes `x` #12", []],
  ["<!-- Closes #12 -->", []],
  ["```\nCloses #12\n```", []],
])("%j closes %j", (body, numbers) => {
  expect(issuesClosedBy(body, "example/shop")).toEqual(numbers);
});

test.each(["a]".repeat(32_000), "*a_ ".repeat(16_000), ">".repeat(8_000), "- ".repeat(8_000)])(
  "text %# is built to stall the parser, and is read whole and quickly",
  (text) => {
    const started = performance.now();
    expect(issuesClosedBy(`${text}\n\nCloses #1`, "a/b")).toEqual([1]);
    expect(visibleText(text)).toBe(text.trim());
    expect(performance.now() - started).toBeLessThan(8_000);
  },
);
