import type { TestCase } from "../evidence/test-case.ts";

export type Group = readonly [TestCase, ...TestCase[]];

/** What reporters add to a name, and differs from run to run: the time, a duration, an address, a temporary folder. */
const VOLATILE =
  /\d{4}-\d\d-\d\d[T ]\d\d[:-]\d\d[:-]\d\d[\d.]*Z?|(?<![\d.])(?:1\d{9}|1\d{12}|20\d{12})(?!\d)|\s*[([][\d.]+ ?m?s[)\]]$|\b0x[\da-f]{8,}\b|(?<=[\w;])@[\da-f]{5,8}\b|\/tmp\/[\w.-]+/g;

function identityOf(file: string | undefined, titles: readonly string[]): string {
  return JSON.stringify([file, titles.map((title) => title.replace(VOLATILE, ""))]);
}

/** The rows of a table test share a name, and count as one test. */
export function groupsOf(cases: readonly TestCase[]): Map<string, Group> {
  const groups = new Map<string, [TestCase, ...TestCase[]]>();
  for (const test of cases) {
    const identity = identityOf(test.file, test.titles);
    const group = groups.get(identity);
    if (group) group.push(test);
    else groups.set(identity, [test]);
  }
  return groups;
}

/** Finds a test in another run. A parent that failed there before it reached the test stands for it. */
export function finderIn(cases: readonly TestCase[]): (test: TestCase) => Group | undefined {
  const groups = groupsOf(cases);
  const failed = groupsOf(cases.filter(({ outcome, isWholeFile }) => outcome === "failed" && !isWholeFile));
  return ({ file, titles }) => {
    let found = groups.get(identityOf(file, titles));
    for (let depth = titles.length - 1; !found && failed.size > 0 && depth > 0; depth--)
      found = failed.get(identityOf(file, titles.slice(0, depth)));
    return found;
  };
}

export function outcomeOf(group: readonly TestCase[]): TestCase["outcome"] {
  return (["failed", "skipped"] as const).find((outcome) => group.some((test) => test.outcome === outcome)) ?? "passed";
}

/** As `outcomeOf`, but a test that is expected to fail counts by what its body did. */
export function outcomeOfBodies(group: readonly TestCase[]): TestCase["outcome"] {
  return group.some(({ failedAsExpected }) => failedAsExpected) ? "failed" : outcomeOf(group);
}

export function missingFrom(cases: readonly TestCase[], wanted: readonly TestCase[]): TestCase[] {
  const find = finderIn(cases);
  return wanted.filter((test) => test.outcome !== "skipped" && !test.isWholeFile && !find(test));
}

/** Whether each of these tests has the same outcome among `cases`. */
export function endsAlike(tests: readonly TestCase[], cases: readonly TestCase[]): boolean {
  const find = finderIn(cases);
  return [...groupsOf(tests).values()].every((group) => {
    const twins = find(group[0]);
    return twins ? outcomeOf(twins) === outcomeOf(group) : outcomeOf(group) === "skipped";
  });
}
