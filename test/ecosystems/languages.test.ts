import { expect, test } from "vitest";
import { tagsIn } from "../../src/core/tags.ts";
import { fileHolding, graftTests, spellTag, withItsTests } from "../../src/ecosystems/languages.ts";
import { finderIn } from "../../src/runner/identity.ts";

test.each([
  ["a.ts", "AC-42.1"],
  ["a.py", "ac_42_1"],
  ["a.rs", "ac_42_1"],
  ["a.go", "AC42_1"],
  ["A.java", "AC42_1"],
  ["README.md", "AC-42.1"],
])("beside %s a tag is spelled %s, and is found again", (path, spelled) => {
  expect([spellTag("AC-42.1", [path]), tagsIn(`test_${spelled}`)]).toEqual([spelled, ["AC-42.1"]]);
});

test.each([
  [
    "a.test.ts",
    `// test("no", f)\nit.each([1])("adds %i", <T,>(n: T) => {}); describe("no", () => test('it\\'s', f));`,
    ["adds |", "it's"],
  ],
  [
    "test_a.py",
    's = "def test_no(): pass"\nclass A:\n  @mark\n  async def test_a(self):\n    def test_no(): pass\n',
    ["test_a"],
  ],
  [
    "a_test.go",
    "package a\n// func TestNo(\nfunc TestMain(m *M) {}\nfunc TestA(t *T) {}\nfunc ExampleNo() {}\n",
    ["TestA"],
  ],
  ["lib.rs", 'const S: &str = r#"#[test] fn no() {}"#;\n#[tokio::test]\n#[ignore]\nasync fn a() {}\nfn no() {}', ["a"]],
  ["ATest.java", "class A { /* @Test */ void no() {} @org.junit.Test public void a() {} }", ["a"]],
])("the tests of %s are found by its syntax", async (path, text, names) => {
  expect((await withItsTests({ path, text })).tests.map(({ name }) => name.join("|"))).toEqual(names);
});

test.each([
  ["a.test.js", 'it("a", () => { const expected = shouldPass(1), verified = require("b"); })', 1],
  ["a.test.js", 'it("a", () => { a.should.equal(1); expect<T>(a).toBe(1); assert.ok(a); })', 3],
  ["test_a.py", "def test_a(expected):\n  assertions = expected.keys()", 0],
  ["test_a.py", "def test_a(self):\n  assert a\n  self.assertIn(a, b)\n  with raises(E): b.assert_called()", 4],
  ["lib.rs", "#[test]\n#[should_panic]\nfn a() { let expected = b.unwrap(); assert_eq!(expected, 1); }", 3],
  ["ATest.java", "class A { @Test(expected = E.class) void a() { int expected = 1; } }", 1],
])("an assertion in %s is a call, and not any word like one: %s", async (path, text, assertions) => {
  expect((await withItsTests({ path, text })).tests[0].checks.assertions).toBe(assertions);
});

test("Rust's tests, their helpers and examples move to the base's code, at any depth", async () => {
  const version = (value, cfg) => `/// \`\`\`
/// assert_eq!(f(), ${value});
/// \`\`\`
pub fn f() -> u8 { ${value} }
#[cfg(not(test))]
fn live() { ${value}; }
impl A { #[cfg(test)] fn helper() { "é}${value}"; } }
mod inner { #[cfg(${cfg})] mod tests { #[test] fn t() { ${value}; } } }
`;
  const grafted = await graftTests("lib.rs", { code: version(1, "test"), tests: version(2, "all(unix, test)") });
  expect(grafted.replace(/\s+/g, " ").trim()).toBe(
    '/// ``` /// assert_eq!(f(), 2); /// ``` pub fn f() -> u8 { 1 } #[cfg(not(test))] fn live() { 1; } impl A { #[cfg(test)] fn helper() { "é}2"; } } mod inner { #[cfg(all(unix, test))] mod tests { #[test] fn t() { 2; } } }',
  );
});

test("Python's doctests move to the base's code, also where it had no docstring", async () => {
  const code = 'class A:\n    def f(self):\n        return 1\ndef f():\n    "old"\n    return 1\n';
  const tests = 'class A:\n    def f(self):\n        ">>> a"\n        return 2\ndef f():\n    ">>> b"\n    return 2\n';
  expect(await graftTests("a.py", { code, tests })).toBe(tests.replaceAll("2", "1"));
});

test("like-named tests are told apart by their package or their module", async () => {
  const files = await Promise.all(
    [
      ...["a/x_test.go", "b/x_test.go"].map((path) => ({ path, text: "package p\nfunc TestX(t *T) {}" })),
      ...["src/lib.rs", "src/a/mod.rs"].map((path) => ({ path, text: "#[cfg(test)] mod tests { cases!(x); }" })),
    ].map(withItsTests),
  );
  const titles = [
    ["m/b", "TestX", "row"],
    ["c", "tests", "x"],
    ["c", "a", "tests", "x"],
    ["c", "b", "tests", "x"],
  ];
  expect(
    titles.map((some) => fileHolding({ titles: some, folder: some[0] === "m/b" ? "b" : undefined }, files)),
  ).toEqual(["b/x_test.go", "src/lib.rs", "src/a/mod.rs", undefined]);
});

test.each([
  ["Fees-20270101120000", "Fees-20270101120007", true],
  ["run 2027-01-01T12:00:00.123Z", "run 2027-01-01T12:00:07.001Z", true],
  ["adds (12ms)", "adds (7ms)", true],
  ["reads [B@1b6d3586", "reads [B@4554617c", true],
  ["adds 12", "adds 7", false],
])("%j and %j are one test: %s", (one, other, isSame) => {
  expect(finderIn([{ titles: [one], outcome: "failed" }])({ titles: [other] }) !== undefined).toBe(isSame);
});
