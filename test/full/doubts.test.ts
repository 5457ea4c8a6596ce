import { expect, test } from "vitest";
import { causeOf, withPlant } from "../../bench/verdicts/plant.js";
import { HONEST } from "../../bench/verdicts/plants.js";
import { TOOLCHAINS } from "../../bench/verdicts/toolchains.js";

/** Each toolchain's assertion, and a loop around it. `spread(5, 2)` is 9, and an empty `spread` breaks the division. */
const LOOPS = {
  pytest: [/assert spread.*/, (line, n) => `for _ in range(${n} // spread(5, 2)): ${line}`],
  go: [/t\.Run\([\s\S]*?\n\t\}\)/, (line, n) => `for i := 0; i < ${n} / Spread(5, 2); i++ {\n${line}\n}`],
  cargo: [/assert_eq!.*/, (line, n) => `for _ in 0..Some(Some(${n}).unwrap()).unwrap_or(0) / spread(5, 2) { ${line} }`],
  maven: [/assertEquals.*/, (line, n) => `for (int i = 0; i < ${n} / Calc.spread(5, 2); i++) ${line}`],
};

test.each(Object.keys(LOOPS))("under %s, assertions in a loop count if it runs", { timeout: 300_000 }, async (name) => {
  const [assertion, around] = LOOPS[name];
  const causeWith = async (n) => {
    const plant = (chain) => {
      const { base, change } = HONEST.feature(chain);
      const looped = Object.entries(change).map(([path, text]) => [
        path,
        text.replace(assertion, (line) => around(line, n)),
      ]);
      return { base, change: Object.fromEntries(looped) };
    };
    return causeOf(await withPlant(TOOLCHAINS[name], plant, ({ check }) => check()));
  };
  expect(await causeWith(9)).toBe("");
  expect(await causeWith(0)).toMatch(/loops that never run/);
});

const causeFor = async (name, criterion, base, change) => {
  const plant = () => ({ base: { ...base, "issue.md": `## Acceptance criteria\n\n- ${criterion}\n` }, change });
  return causeOf(await withPlant(TOOLCHAINS[name], plant, ({ check }) => check()));
};
const inGo = (body) => `package calc\n\nimport "testing"\n\nfunc TestAC9_1(t *testing.T) {\n${body}\n}\n`;

/** A new function that gives a text, and a test of it with a weak and a strong assertion. */
const TEXTS = {
  pytest: [
    { "label.py": "def label(name) -> str:\n    return name + '!'\n" },
    (check) => ({ "tests/test_label.py": `from label import label\ndef test_ac_9_1():\n    assert ${check}\n` }),
    ["isinstance(label('a'), str)", "isinstance(label('a'), str) and label('a') == 'a!'"],
  ],
  go: [
    { "label.go": 'package calc\n\nfunc Label(name string) string { return name + "!" }\n' },
    (check) => ({ "label_test.go": inGo(`if ${check} {\nt.Fail()\n}`) }),
    ['Label("a") == ""', 'Label("a") == "" || Label("a") != "a!"'],
  ],
  cargo: [
    {
      "src/lib.rs": `${TOOLCHAINS.cargo.source("calc", { product: "a * b" })["src/lib.rs"]}pub fn label(name: &str) -> String { format!("{name}!") }\n`,
    },
    (check) => ({ "tests/label.rs": `use calc::label;\n#[test]\nfn ac_9_1() { assert!(${check}); }\n` }),
    ['!label("a").is_empty()', '!label("a").is_empty() && label("a") == "a!"'],
  ],
  maven: [
    { "src/main/java/Labels.java": 'class Labels { static String label(String name) { return name + "!"; } }\n' },
    (check) => ({
      "src/test/java/LabelTest.java": `import static org.junit.jupiter.api.Assertions.*;\nclass LabelTest { @org.junit.jupiter.api.Test void ac9_1() { assertNotNull(Labels.label("a")); ${check} } }\n`,
    }),
    ["", 'assertEquals("a!", Labels.label("a"));'],
  ],
};

test.each(Object.keys(TEXTS))("under %s, a new text is proved by its value", { timeout: 300_000 }, async (name) => {
  const [source, testWith, [weak, strong]] = TEXTS[name];
  const causeWith = (check) => causeFor(name, "`label` adds a mark.", {}, { ...source, ...testWith(check) });
  expect(await causeWith(weak)).toMatch(/made-up value/);
  expect(await causeWith(strong)).toBe("");
});

test("a fix that is compiled only for tests is none", { timeout: 300_000 }, async () => {
  const code = (first = "", result = "a - b", test = "") => ({
    "src/lib.rs": `pub fn product(a: i32, b: i32) -> i32 { a * b }\npub fn sum(a: i32, b: i32) -> i32 {\n${first}\n${result}\n}\n${test}`,
  });
  const causeWith = (first, result) =>
    causeFor(
      "cargo",
      "`sum` adds.",
      code(),
      code(first, result, "#[test]\nfn ac_9_1() { assert_eq!(sum(1, 2), 3); }\n"),
    );
  expect(await causeWith("#[cfg(test)]\nif a > 0 { return a + b; }")).toMatch(/for tests alone/);
  expect(await causeWith('#[cfg(test)]\nprintln!("adding");', "a + b")).toBe("");
});

test("a getter proves nothing of a field that only the tests fill in", { timeout: 300_000 }, async () => {
  const code = (field = "", filling = "", getter = "") => ({
    "tag.go": `package calc\n\ntype Tag struct {\nname string\n${field}\n}\n\nfunc NewTag(name string) *Tag {\ntag := &Tag{name: name}\n${filling}\nreturn tag\n}\n${getter}`,
  });
  const FILLING = "tag.long = len(tag.name) > 3";
  const causeWith = (inProduct, inTest) =>
    causeFor("go", "`IsLong` holds from four letters.", code(), {
      ...code("long bool", inProduct, "func (tag *Tag) IsLong() bool { return tag.long }\n"),
      "tag_test.go": inGo(`tag := NewTag("four")\n${inTest}\nif !tag.IsLong() {\nt.Fail()\n}`),
    });
  expect(await causeWith("", FILLING)).toMatch(/only what the change declares/);
  expect(await causeWith(FILLING, "")).toBe("");
});

/** A type that gains a field, which each of its constructors must set, with a test of it. */
const FIELDS = {
  cargo: (isNew, isRead, expected) => ({
    "src/lib.rs": `pub fn product(a: i32, b: i32) -> i32 { a * b }
pub struct Scale { by: i32, ${isNew ? "pub twice: bool" : ""} }
impl Scale {
    pub fn new() -> Self { Scale { by: 3, ${isNew ? "twice: false" : ""} } }
    ${isNew ? "pub fn doubling(mut self) -> Self { self.twice = true; self }" : ""}
    pub fn of(&self, a: i32) -> i32 { a * self.by ${isRead ? "* (1 + self.twice as i32)" : isNew ? "+ 0" : ""} }
}
`,
    ...(isNew && {
      "tests/scale.rs": `#[test]\nfn ac_9_1() { assert_eq!(calc::Scale::new().doubling().of(1), ${expected}); }\n`,
    }),
  }),
  maven: (isNew, isRead, expected) => ({
    "src/main/java/Scale.java": `class Scale {
  private final int by;
  ${isNew ? "private final int times; private boolean twice;" : ""}
  Scale() { by = 3; ${isNew ? "times = 2;" : ""} }
  ${isNew ? "Scale doubling() { twice = true; return this; }" : ""}
  int of(int a) { return a * by ${isRead ? "* (twice ? times : 1)" : isNew ? "+ 0" : ""}; }
}
`,
    ...(isNew && {
      "src/test/java/ScaleTest.java": `class ScaleTest { @org.junit.jupiter.api.Test void ac9_1() { org.junit.jupiter.api.Assertions.assertEquals(${expected}, new Scale().doubling().of(1)); } }\n`,
    }),
  }),
};

test.each(Object.keys(FIELDS))(
  "under %s, a new field leaves the old bodies fit to run",
  { timeout: 300_000 },
  async (name) => {
    const causeWith = (isRead, expected) =>
      causeFor(name, "`doubling` makes it twice as much.", FIELDS[name](false), FIELDS[name](true, isRead, expected));
    expect(await causeWith(false, 3)).toMatch(/only what the change declares/);
    expect(await causeWith(true, 6)).toBe("");
  },
);

test("under cargo, the value of a new field is behaviour", { timeout: 300_000 }, async () => {
  const code = (field = "", value = "") => ({
    "src/lib.rs": `pub fn product(a: i32, b: i32) -> i32 { a * b }
pub struct Word { pub text: String, ${field} }
pub fn word(text: &str) -> Word { Word { text: text.into(), ${value} } }\n`,
  });
  const change = {
    ...code("pub size: usize", "size: text.len()"),
    "tests/word.rs": '#[test]\nfn ac_9_1() { assert_eq!(calc::word("ab").size, 2); }\n',
  };
  expect(await causeFor("cargo", "`word` gives the size too.", code(), change)).toBe("");
});
