import { DEFAULT_CONFIG } from "../../config/read.ts";
import { UserError } from "../../core/errors.ts";
import { LABEL } from "../../core/labels.ts";
import { repoAt } from "../../runner/local-repo.ts";
import { readFile } from "../../sandbox/git.ts";
import { isPull, issueNumbered, type Repository } from "../../sandbox/state.ts";
import { findFolder } from "../../spec/agreement.ts";
import { renderMarkdown, type Terminal } from "../cli/terminal.ts";
import { checksJob, type LocalGitHub } from "./local-github.ts";
import { narrator } from "./narrator.ts";
import { sampleFiles } from "./sample.ts";

const ISSUE = {
  title: "Orders export",
  body: "Accounting says the export is a pain to open in their spreadsheet. Can we sort that out?",
};

const REPLIES = [
  `1. Accounting can open the orders export in a spreadsheet without mending rows by hand.
2. These:
   - \`exportOrders\` puts a customer name that holds a comma in double quotes.
   - \`exportOrders([])\` returns only the header line.
   - Nice to have: totals have two decimals, so 5 is written as 5.00.`,
];

/** Plays the people. Everything that the bot says and does comes from the real App. */
export async function playJourney({ sandbox, settle }: LocalGitHub, terminal: Terminal): Promise<void> {
  const repo = await sandbox.createRepository("example", "shop");
  const maintainer = sandbox.person(repo, "maintainer", "admin");
  const implementer = sandbox.person(repo, "implementer", "write");
  const reporter = sandbox.person(repo, "reporter");
  await maintainer.push("main", await sampleFiles("shop"));
  repo.jobs.set(DEFAULT_CONFIG.checks.workflow, checksJob);

  const narrate = narrator(repo, terminal);
  const scene = async <T>(title: string, act: () => Promise<T> | T): Promise<T> => {
    terminal.print(`\n${terminal.style(["bold", "cyan"], `── ${title}`)}\n`);
    const result = await act();
    await settle();
    narrate();
    return result;
  };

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
  expectCheck(repo, pull, "failure");
  await scene("The implementer pushes a real test, and the fix that it calls for", async () =>
    implementer.push("quoting", await sampleFiles("push-2")),
  );
  expectCheck(repo, pull, "success");
  await scene("The maintainer merges", () => maintainer.merge(pull));

  const last = await scene("The last task gets its pull request", async () => {
    await implementer.push("decimals", await sampleFiles("push-3"));
    return implementer.openPull({ title: "Write totals with two decimals", body: closing(), head: "decimals" });
  });
  expectCheck(repo, last, "success");
  await scene("The maintainer merges, and the goal closes", () => maintainer.merge(last));
  expected(issueNumbered(repo, goal).closedAt ?? undefined, "the goal to be closed");
}

async function showContract(repo: Repository, goal: number, commit: string, terminal: Terminal): Promise<void> {
  const path = `${await findFolder(repoAt(repo.gitDir, commit), goal)}/contract.md`;
  terminal.print(
    `\n${terminal.style("bold", path)}\n${renderMarkdown((await readFile(repo, commit, path)) ?? "", terminal)}`,
  );
}

function expectCheck(repo: Repository, pull: number, conclusion: string): void {
  const check = repo.checkRuns.findLast(({ sha }) => sha === issueNumbered(repo, pull).pull?.head.sha);
  expected(check?.conclusion === conclusion ? check : undefined, `the check to end in ${conclusion}`);
}

function expected<T>(thing: T | undefined, what: string): T {
  if (thing === undefined) throw new UserError(`The demo cannot go on: its script expected ${what} here.`);
  return thing;
}
