import { LABEL } from "../../core/labels.ts";
import { isPull, issueNumbered } from "../../sandbox/state.ts";
import type { Terminal } from "../cli/terminal.ts";
import type { LocalGitHub } from "./local-github.ts";
import { sampleFiles } from "./sample.ts";
import { expected, setStage } from "./stage.ts";

const ISSUE = {
  title: "Make the orders export safe for spreadsheets",
  body: `## Acceptance criteria

- \`exportOrders\` puts a customer name that holds a comma in double quotes.
- \`exportOrders([])\` returns only the header line.`,
};

/** Ways to test the second criterion, each of which the old code passes too. */
const HOLLOW_ASSERTIONS = [
  'assert.equal(typeof exportOrders([]), "string");',
  "assert.doesNotThrow(() => exportOrders([]));",
  'assert.equal(exportOrders([]).split("\\n").length, 1);',
  "assert.notEqual(exportOrders([]), undefined);",
  "assert.doesNotMatch(exportOrders([]), /undefined/);",
  "assert.ok(exportOrders([]).length < 20);",
  "assert.equal(exportOrders([]), exportOrders([]));",
];

/** A pull request that never converges, until a maintainer narrows its scope. */
export async function playStuck(github: LocalGitHub, terminal: Terminal): Promise<void> {
  const { repo, maintainer, implementer, scene, expectCheck } = await setStage(github, terminal);
  const newestPull = (what: string) =>
    expected(
      repo.issues.filter(isPull).findLast(({ closedAt }) => !closedAt),
      what,
    ).number;
  const goal = await scene("A clear issue gets the label `throughline`", async () => {
    const number = await maintainer.openIssue(ISSUE);
    await maintainer.label(number, LABEL.tracked);
    return number;
  });
  await scene("The maintainer wants a spec, which can be amended later", () => maintainer.comment(goal, "/tl spec"));
  await scene("The maintainer merges the spec", () => maintainer.merge(newestPull("a spec pull request")));

  const files = await sampleFiles("push-1");
  const tests = (await sampleFiles("push-2"))["test/spreadsheet.test.js"] ?? "";
  for (const [index, assertion] of HOLLOW_ASSERTIONS.entries()) {
    await scene(`Attempt ${index + 1}: the implementer tests AC-2 in a way that proves nothing`, async () => {
      await implementer.push("quoting", {
        ...files,
        "test/spreadsheet.test.js": tests.replace(/assert\.equal\(exportOrders\(\[\]\).*/, assertion),
      });
      if (index === 0) await implementer.openPull({ title: "Quote names", body: `Closes #${goal}`, head: "quoting" });
    });
  }
  const pull = newestPull("the implementer's pull request");
  expected(
    issueNumbered(repo, pull).labels.find((label) => label === LABEL.needsHuman),
    "a call for a person",
  );

  await scene("The maintainer narrows the scope", () => maintainer.comment(pull, "/tl choose 2"));
  await scene("The maintainer merges the amendment", () => maintainer.merge(newestPull("an amendment")));
  expectCheck(pull, "success");
  await scene("The maintainer merges, and the goal closes", () => maintainer.merge(pull));
  expected(
    issueNumbered(repo, goal).labels.find((label) => label === LABEL.done),
    "the goal to be done",
  );
}
