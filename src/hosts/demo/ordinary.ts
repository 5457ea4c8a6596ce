import { issueNumbered } from "../../sandbox/state.ts";
import { renderMarkdown, type Terminal } from "../cli/terminal.ts";
import type { LocalGitHub } from "./local-github.ts";
import { sampleFiles } from "./sample.ts";
import { setStage } from "./stage.ts";

/** The day of installing: no issue is tracked, and no test has a tag. */
export async function playOrdinary(github: LocalGitHub, terminal: Terminal): Promise<void> {
  const { repo, maintainer, implementer, reporter, scene, expectCheck } = await setStage(github, terminal);
  const propose = async (branch: string, files: { [path: string]: string }, title: string, body = "") => {
    await implementer.push(branch, files);
    return implementer.openPull({ title, body, head: branch });
  };
  const showCheck = (pull: number) => {
    const check = repo.checkRuns.findLast(({ sha }) => sha === issueNumbered(repo, pull).pull?.head.sha);
    terminal.print(
      `\n${terminal.style("bold", "Its check says:")}\n${renderMarkdown(check?.output.summary ?? "", terminal)}`,
    );
  };

  const fix = await scene("A real fix gets its evidence in the check, and no comment", async () =>
    propose("header", await sampleFiles("fix"), "Fix the export of no orders"),
  );
  expectCheck(fix, "neutral");
  showCheck(fix);
  showCheck(
    await scene("So does a change to the docs", () =>
      propose("docs", { "NOTES.md": "Exports are CSV.\n" }, "Add notes"),
    ),
  );

  const silencing = await scene("A change that breaks a test and skips it gets a comment", async () =>
    propose("semicolons", await sampleFiles("silenced"), "Use semicolons"),
  );
  expectCheck(silencing, "neutral");

  await scene("The fix turns out to close an ordinary issue that lists a criterion", async () => {
    const body = "## Acceptance criteria\n\n- `exportOrders([])` returns only the header line.";
    const issue = await reporter.openIssue({ title: "The export of no orders lacks its header", body });
    await implementer.edit(fix, { body: `Closes #${issue}` });
    await implementer.push("header", { "CHANGELOG.md": "An export of no orders has its header.\n" });
  });
  await scene("The maintainer ties the test to it, and makes it binding", () =>
    maintainer.comment(fix, "/tl tie AC-1\n/tl approve"),
  );
  expectCheck(fix, "success");
}
