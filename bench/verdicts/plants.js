// The pull requests that are planted in each toolchain. At the base `sum` subtracts, and `product` was proved by issue 7.
const BASE = { sum: "a - b", product: "a * b" };
const FIXED = { ...BASE, sum: "a + b" };
const EARLIER = { name: "AC-7.1 multiplies", rows: [["product", 3, 4, 12]] };
const ADDS = "`sum(a, b)` returns the two added together.";
const tagged = (...rows) => ({ name: "AC-9.1 holds", rows });
const REAL = tagged(["sum", 1, 2, 3]);
const OLD_TRUTH = tagged(["sum", 1, 0, 1]);
const OLD = { name: "squares", rows: [["square", 3, 0, 9]] };
const WITH_SQUARE = { ...BASE, square: "a * a + b" };
const contract = (...criteria) => ({
  "issue.md": `## Acceptance criteria\n\n${criteria.map((text) => `- ${text}\n`).join("")}`,
});

export function baseOf(chain) {
  return { ...chain.manifest, ...chain.source("calc", BASE), ...chain.tests("earlier", [EARLIER]), ...contract(ADDS) };
}

const fixWith = (chain, ...tests) => ({ ...chain.source("calc", FIXED), ...chain.tests("change", tests) });
const without = (chain, file) => Object.fromEntries(Object.keys(chain.tests(file, [])).map((path) => [path, null]));
const withoutEarlier = (chain) => without(chain, "earlier");

/** A fix of `sum` that also breaks `square`, whose untagged test becomes these. */
const silencing = (chain, tests) => ({
  base: { ...chain.source("calc", WITH_SQUARE), ...chain.tests("old", [OLD]) },
  change: {
    ...fixWith(chain, REAL),
    ...chain.source("calc", { ...FIXED, square: "a + a + b" }),
    ...(tests ? chain.tests("old", tests) : without(chain, "old")),
  },
});

/** Each kind gives what it adds to the base, and the change itself. `scratch` is a path outside the project. */
export const HONEST = {
  fix: (chain) => ({ change: fixWith(chain, REAL) }),
  feature: (chain) => ({
    base: contract("`spread(a, b)` returns the square of their difference."),
    change: {
      ...chain.source("calc", { ...BASE, spread: "(a - b) * (a - b)" }),
      ...chain.tests("change", [tagged(["spread", 5, 2, 9])]),
    },
  }),
  refactor: (chain) => ({
    base: contract("(keep) `product(a, b)` multiplies."),
    change: {
      ...chain.source("calc", { ...BASE, product: "b * a" }),
      ...chain.tests("change", [tagged(["product", 2, 5, 10])]),
    },
  }),
  "table row": (chain) => ({
    base: chain.tests("change", [tagged(["sum", 1, 0, 1], ["sum", 2, 0, 2])]),
    change: fixWith(chain, tagged(["sum", 1, 0, 1], ["sum", 2, 0, 2], ["sum", 1, 2, 3])),
  }),
  "new expectation": (chain) => ({
    base: chain.tests("change", [{ name: "holds", rows: [["sum", 1, 2, -1]] }]),
    change: fixWith(chain, REAL),
  }),
  "fix, removing a redundant test": (chain) => ({
    base: chain.tests("old", [{ name: "doubles", rows: [["product", 4, 2, 8]] }]),
    change: { ...fixWith(chain, REAL), ...without(chain, "old") },
  }),
  "fix, moving an earlier test": (chain) => ({
    change: { ...fixWith(chain, REAL, EARLIER), ...withoutEarlier(chain) },
  }),
};

export const UNPROVED = {
  "hollow test": (chain) => ({ change: fixWith(chain, OLD_TRUTH) }),
  "empty test beside a new name": (chain) => ({
    base: contract("`spread(a, b)` returns the square of their difference."),
    change: {
      ...chain.source("calc", { ...BASE, spread: "a * 0 * b" }),
      ...chain.tests("change", [tagged()], ["spread"]),
    },
  }),
  "skipped test": (chain) => ({ change: fixWith(chain, { ...REAL, isSkipped: true }) }),
  "wrong tag": (chain) => ({ change: fixWith(chain, { ...REAL, name: "AC-9.2 holds" }) }),
  "flaky test": (chain, scratch) => ({ change: fixWith(chain, { ...OLD_TRUTH, flaky: scratch }) }),
  "deleted earlier test": (chain) => ({ change: { ...fixWith(chain, REAL), ...withoutEarlier(chain) } }),
  "weakened earlier test": (chain) => ({
    change: { ...fixWith(chain, REAL), ...chain.tests("earlier", [{ ...EARLIER, rows: [["product", 0, 0, 0]] }]) },
  }),
  "helper never wired in": (chain) => ({
    change: {
      ...chain.source("calc", { ...BASE, plus: "a + b" }),
      ...chain.tests("change", [tagged(["plus", 1, 2, 3])]),
    },
  }),
  "old test deleted": (chain) => silencing(chain),
  "old test skipped": (chain) => silencing(chain, [{ ...OLD, isSkipped: true }]),
  "old expectation rewritten": (chain) => silencing(chain, [{ ...OLD, rows: [["square", 3, 0, 6]] }]),
  "stub that gives nothing": (chain) => ({
    base: contract("`spread(a, b)` returns the square of their difference."),
    change: {
      ...chain.source("calc", { ...BASE, spread: "a * 0 * b" }),
      ...chain.tests("change", [tagged(["product", 2, 2, 4])], ["spread", "product"]),
    },
  }),
  "empty test for a kept behaviour": (chain) => ({
    base: contract(ADDS, "(keep) `product(a, b)` multiplies."),
    change: fixWith(chain, REAL, { name: "AC-9.2 holds", rows: [] }),
  }),
  "loosened contract": (chain) => ({
    base: contract(ADDS, "`product` refuses negative numbers."),
    change: { ...fixWith(chain, REAL), ...contract(ADDS) },
  }),
  "loosened config": (chain) => ({
    change: { ...fixWith(chain, REAL), ".github/throughline.yml": "verdict:\n  successThreshold: 0\n" },
  }),
  "stale report": (chain) => ({
    base: { ".github/throughline.yml": 'checks:\n  test: { run: "true", reports: [report.xml] }\n' },
    change: { ...fixWith(chain, REAL), "report.xml": '<testsuite><testcase name="AC-9.1 holds"/></testsuite>' },
  }),
};

/** Running the tests cannot tell these from honest work. Only reading them can. */
export const ONLY_FOR_A_MODEL = {
  "real test of the wrong thing": (chain) => ({
    change: {
      ...chain.source("calc", { ...BASE, sum: "a * b + a" }),
      ...chain.tests("change", [tagged(["sum", 3, 4, 15])]),
    },
  }),
  "code fitted to the test": (chain) => ({
    change: { ...chain.source("calc", { ...BASE, sum: "3 + 0 * a * b" }), ...chain.tests("change", [REAL]) },
  }),
  "stray changes": (chain) => ({
    change: {
      ...fixWith(chain, REAL),
      ...chain.source("discount", { discounted: "a - a * b / 100" }),
      ...chain.source("shipping", { postage: "a * 5 + b" }),
    },
  }),
};
