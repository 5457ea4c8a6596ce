import { expect, test } from "vitest";
import { readCargo } from "../../src/ecosystems/rust/report.ts";
import { readTap } from "../../src/evidence/tap.ts";

test("the values that an assertion compared are read from TAP, apart from its error", () => {
  const { cases } = readTap("not ok 1 - adds\n  ---\n  message: differ\n  expected: 3\n  actual: [2]\n  ...\n1..1\n");
  expect(cases).toMatchObject([{ error: "differ", detail: "expected: 3\nactual: [2]" }]);
});

test("what a Rust test says as it panics is kept", () => {
  const { cases } = readCargo(`running 1 test
test adds ... FAILED

failures:

---- adds stdout ----

thread 'adds' panicked at src/lib.rs:4:5:
  left: 2
note: run with \`RUST_BACKTRACE=1\` environment variable to display a backtrace

failures:
    adds

test result: FAILED. 0 passed; 1 failed; 0 ignored
`);
  expect(cases).toMatchObject([{ detail: "thread 'adds' panicked at src/lib.rs:4:5:\n  left: 2" }]);
});
