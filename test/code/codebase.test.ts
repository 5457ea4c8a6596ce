import { describe, expect, test } from "vitest";
import { openCodebase } from "../../src/code/codebase.ts";
import { excerptOf } from "../../src/code/excerpt.ts";
import { passagesOf } from "../../src/code/passages.ts";
import { queryOf } from "../../src/code/relevance.ts";
import { glimpseOf, showCode } from "../../src/code/show.ts";
import { memoryRepo } from "../support/memory-repo.ts";

const filler = (count) =>
  Array.from({ length: count }, (_, index) => `def step_${index}(x):\n    return x + ${index}\n\n`).join("");
const FILES = {
  "shop/big.py": `${filler(1_200)}class Invoice:\n    @cached\n    def late_fee(self, days):\n        return round_cents(days * RATE)\n`,
  "shop/money.py": "def round_cents(amount):\n    raise ValueError('no such coin')\n",
  "tests/test_money.py": "def test_rounds():\n    assert round_cents(1) == 1\n",
  "README.md": "A shop.",
  ".kiro/steering/money.md": "Use whole cents.",
  ".specify/memory/constitution.md": "Tests first.",
  ".github/copilot-instructions.md": "No floats.",
};
const opened = (testFiles = []) =>
  openCodebase(memoryRepo(FILES), { title: "Late fees are too high", text: "An invoice is charged twice." }, testFiles);
const names = (passages) => passages.map(({ name }) => name);

test("the function that an issue is about is shown, though it stands at line 3,600", async () => {
  const { guides, code } = glimpseOf(await opened());
  expect(code[0].text).toContain(
    "… line 3602, Invoice.late_fee\n    @cached\n    def late_fee(self, days):\n        return",
  );
  expect(guides.map(({ text }) => text).sort()).toEqual(["A shop.", "No floats.", "Tests first.", "Use whole cents."]);
});

test("`checks.testFiles` says which files are tests", async () => {
  const codebase = await opened(["shop/money.py", "!tests/**"]);
  expect(codebase.paths().sort()).toEqual(["shop/big.py", "tests/test_money.py"]);
});

test.each([
  ["round_cents", ["round_cents"]],
  ["Invoice.late_fee()", ["Invoice.late_fee"]],
  ["Invoice", ["Invoice.late_fee"]],
  ["shop/big.py#step_7", ["step_7"]],
  ["shop/big.py#5", ["step_1"]],
  ["shop/money.py", ["round_cents"]],
  ["test_rounds", ["test_rounds"]],
  ["RATE", ["Invoice.late_fee"]],
  ["../../etc/passwd", []],
  ["(", []],
])("`%s` can be asked for", async (reference, found) => {
  expect(names(await (await opened()).find(reference))).toEqual(found);
});

test("so can callers, tests and a text", async () => {
  const { callersOf, testsOf, search } = await opened();
  const found = [await callersOf("round_cents"), await testsOf("round_cents"), await search("no such coin")];
  expect(found.map(names)).toEqual([["Invoice.late_fee"], ["test_rounds"], ["round_cents"]]);
});

test.each([
  [
    "a.ts",
    "import x from 'x';\n\n/** Adds. */\nexport function add(a) {\n  return a;\n}\nconst twice = (a) => 2 * a;\n",
    "add twice",
  ],
  ["a.go", "package a\n\nfunc (s *Set) Add(a int) {\n\ts.n++\n}\n", "Set.Add"],
  ["a.rs", "impl Set {\n    pub fn add(&self) -> u8 {\n        1\n    }\n}\n", "Set.add"],
  ["A.java", "class A {\n  int add(int a) {\n    return a;\n  }\n}\n", "A.add"],
  ["a.rb", "def add(a)\n  a\nend\n", ""],
])("%s is split into its functions, and loses no word", async (path, text, functions) => {
  const passages = await passagesOf({ path, text });
  expect(names(passages).filter(Boolean).join(" ")).toBe(functions);
  expect(passages.flatMap((passage) => passage.text.match(/\w+/g))).toEqual(text.match(/\w+/g));
});

test("a long function that holds another is still found by its name", async () => {
  const steps = "    x += 1\n".repeat(70);
  const text = `A = 1\ndef outer(x):\n${steps}    def inner():\n        pass\n${steps}B = 2\n`;
  expect(names(await passagesOf({ path: "a.py", text }))).toEqual([
    undefined,
    "outer",
    "outer",
    "outer.inner",
    "outer",
    "outer",
    undefined,
  ]);
});

describe("a text that is too long", () => {
  const text = `def long():\n${"    x = x + 1\n".repeat(1_000)}    return late_fee(x)\n`;
  const query = queryOf("Late fees", "");

  test("keeps its opening and the part that matters", () => {
    const shown = excerptOf(text, query, 1_200);
    expect([shown.length <= 1_200, shown]).toEqual([true, expect.stringMatching(/^def long.*\n…\n.*late_fee/s)]);
  });

  test("does not take all the room", () => {
    const passages = [text, "def short(): pass\n"].map((one, line) => ({ path: "a.py", line, text: one }));
    expect(showCode(passages, query, 5_000)[0].text).toMatch(/late_fee.*def short/s);
  });
});
