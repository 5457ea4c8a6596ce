import { LABEL } from "../../core/labels.ts";
import { repoAt } from "../../runner/local-repo.ts";
import { readFile } from "../../sandbox/git.ts";
import { isPull, issueNumbered, type Repository } from "../../sandbox/state.ts";
import { findFolder } from "../../spec/spec-folder.ts";
import { renderMarkdown, type Terminal } from "../cli/terminal.ts";
import type { LocalGitHub } from "./local-github.ts";
import { sampleFiles } from "./sample.ts";
import { expected, setStage } from "./stage.ts";

export const ISSUE = {
  title: "Orders export",
  body: "Accounting says the export is a pain to open in their spreadsheet. Can we sort that out?",
};

export const REPLIES = [
  `1. Accounting can open the orders export in a spreadsheet without mending rows by hand.
2. These:
   - \`exportOrders\` puts a customer name that holds a comma in double quotes.
   - \`exportOrders([])\` returns only the header line.
   - Nice to have: totals have two decimals, so 5 is written as 5.00.`,
];

/** Plays the people. Everything that the bot says and does comes from the real App. */
export async function playJourney(github: LocalGitHub, terminal: Terminal): Promise<void> {
  const { repo, maintainer, implementer, reporter, scene, expectCheck } = await setStage(github, terminal);

  const goal = await scene("A vague issue gets the label `throughline`", async () => {
    const number = await reporter.openIssue(ISSUE);
    await maintainer.label(number, LABEL.tracked);
    return number;
  });
  for (const reply of [...REPLIES, "defaults", "defaults"]) {
    if (issueNumbered(repo, goal).labels.includes(LABEL.interview))
      await scene("The reporter answers", () => reporter.comment(goal, reply));
  }

  const spec = expected(repo.issues.find(isPull), "a spec pull request");
  await showContract(repo, goal, spec.pull.head.sha, terminal);
  await scene("The maintainer merges the spec", () => maintainer.merge(spec.number));

  const closing = () =>
    `Closes #${
      expected(
        repo.issues.find(({ labels }) => labels.includes(LABEL.ready)),
        "a ready task",
      ).number
    }`;
  const pull = await scene("A pull request says it is done. One of its tests proves nothing", async () => {
    await implementer.push("quoting", await sampleFiles("push-1"));
    return implementer.openPull({ title: "Make the export safe for spreadsheets", body: closing(), head: "quoting" });
  });
  expectCheck(pull, "failure");
  await scene("The implementer pushes a real test, and the fix that it calls for", async () =>
    implementer.push("quoting", await sampleFiles("push-2")),
  );
  expectCheck(pull, "success");
  await scene("The maintainer merges", () => maintainer.merge(pull));

  const last = await scene("The last task gets its pull request", async () => {
    await implementer.push("decimals", await sampleFiles("push-3"));
    return implementer.openPull({ title: "Write totals with two decimals", body: closing(), head: "decimals" });
  });
  expectCheck(last, "success");
  await scene("The maintainer merges, and the goal closes", () => maintainer.merge(last));
  expected(issueNumbered(repo, goal).closedAt ?? undefined, "the goal to be closed");
}

async function showContract(repo: Repository, goal: number, commit: string, terminal: Terminal): Promise<void> {
  const path = `${await findFolder(repoAt(repo.gitDir, commit), goal)}/contract.md`;
  terminal.print(
    `\n${terminal.style("bold", path)}\n${renderMarkdown((await readFile(repo, commit, path)) ?? "", terminal)}`,
  );
}
