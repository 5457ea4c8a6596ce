import { expect, test } from "vitest";
import { withItsTests } from "../../src/ecosystems/languages.ts";
import { hasOtherSetUp } from "../../src/runner/set-up.ts";

const PYTHON = ["test_a.py", "def test_old():\n    assert trim(1)\n", "def test_new():\n    assert NAME()\n"];
const NODE = ["a.test.js", 'test("old", () => ok(trim(1)));\n', 'test("new", () => ok(NAME()));\n'];
const GO = ["a_test.go", "package a\nfunc TestOld(t *T) { trim(1) }\n", "func TestNew(t *T) { NAME() }\n"];

test.each([
  [PYTHON, "made", "@contextmanager\ndef made():\n    yield 1\n", false],
  [NODE, "made", "function made() {\n  return 1;\n}\n", false],
  [NODE, "made", "const made = () => {\n  return 1;\n};\n", false],
  [GO, "made", "func made() int { return 1 }\n", false],
  [PYTHON, "trim", "def trim(a=1):\n    return 1\n", true],
  [PYTHON, "made", "@pytest.fixture(autouse=True)\ndef made():\n    skip()\n", true],
  [PYTHON, "made", "@pytest.fixture(\n    autouse=True,\n)\ndef made():\n    skip()\n", true],
  [PYTHON, "setup_module", "def setup_module():\n    skip()\n", true],
  [NODE, "made", "function made() {\n  return 1;\n}\nbeforeEach(made);\n", true],
  [NODE, "made", "function made() { return 1; } patch();\n", true],
  [GO, "made", "func made() int { return 1 }\nfunc init() { made() }\n", true],
])("%#: whether a new function may bear on the old tests", async ([path, old, added], name, helper, bears) => {
  const texts = [old, old + helper + added.replace("NAME", name)];
  const [was, now] = await Promise.all(texts.map((text) => withItsTests({ path, text })));
  expect(await hasOtherSetUp(was, now)).toBe(bears);
});
