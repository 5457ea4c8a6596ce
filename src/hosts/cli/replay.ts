import type { Markdown } from "../../core/wanted.ts";
import { silencedTestsIn } from "../../evidence/report.ts";
import { rootOf, workingTree } from "../../runner/local-repo.ts";
import { findingOf, whatIsDoneTo } from "../../stages/verdict/report-wording.ts";
import { NOT_RUN } from "../../stages/verdict/types.ts";
import { headline } from "../../stages/verdict/wording.ts";
import { clip } from "../../thread/markdown.ts";
import { blocks, code, md, table } from "../../thread/safe-text.ts";
import { asJson, type Evaluation, evaluateCommit } from "../local/evaluate.ts";
import { type Commit, commitsWithTests, MAX_COMMITS_SEARCHED } from "../local/history.ts";
import { surroundingsOf } from "../local/surroundings.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { untilInterrupted } from "./interrupt.ts";
import { renderMarkdown, terminalOn } from "./terminal.ts";

export async function replay({ last, json }: { last: number; json?: boolean }): Promise<ExitCode> {
  const root = await rootOf(".");
  // The config is today's, so that a line which mends a run can be tried at once.
  const surroundings = await surroundingsOf(workingTree(root), undefined);
  const rows: (Commit & Evaluation)[] = [];
  await untilInterrupted(async (signal) => {
    for await (const commit of commitsWithTests(root, surroundings.config)) {
      console.error(`[${rows.length + 1}/${last}] ${commit.head.slice(0, 7)} ${clip(commit.subject, 80)}`);
      const evaluation = await evaluateCommit(root, commit, surroundings, {
        signal,
        onProgress: (text) => console.error(`      ${text}`),
      });
      if (json) console.log(JSON.stringify({ commit: commit.head, ...asJson(evaluation) }));
      if (rows.push({ ...commit, ...evaluation }) === last) break;
    }
  });
  if (rows.length === 0)
    console.error(`None of the last ${MAX_COMMITS_SEARCHED.toLocaleString("en")} commits changed both code and tests.`);
  else if (!json) print(rows);
  return EXIT.fine;
}

function print(rows: readonly (Commit & Evaluation)[]): void {
  const show = ({ markdown }: Markdown, isUnfolded = false) =>
    console.log(`\n${renderMarkdown(markdown, terminalOn(process.stdout), isUnfolded)}`);
  show(summaryOf(rows));
  // A failure in the past is only history, but a run that could not be made is something to mend.
  const stopped = rows.find(({ verdict }) => verdict.blockers.some(({ id }) => id === NOT_RUN));
  const noted = stopped ?? rows.find(({ passed, verdict }) => passed && !!verdict.report?.notes.length);
  if (noted) show(blocks(md`More on ${noted.head.slice(0, 7)}:`, noted.text), noted === stopped);
}

function summaryOf(rows: readonly (Commit & Evaluation)[]) {
  const proved = rows.filter(({ passed, tests }) => passed && tests.redToGreen.length > 0).length;
  const cells = rows.map(({ head, subject, passed, verdict, evidence, tests }) => {
    const silenced = silencedTestsIn(evidence);
    const [first] = [...tests.redToGreen, ...tests.unloadedBefore];
    return [
      head.slice(0, 7),
      clip(subject, 72),
      passed
        ? md`${findingOf(evidence)}${first !== undefined && md`, such as ${code(clip(first.split(" › ").at(-1) ?? "", 60))}`}${silenced.length > 0 && md`. It ${whatIsDoneTo(silenced)}`}`
        : headline(verdict),
    ];
  });
  return blocks(
    md`### ${proved} of ${rows.length} commit${rows.length === 1 ? " has" : "s have"} a test that fails without the change`,
    table(["Commit", "Subject", "Evidence"], cells),
  );
}
