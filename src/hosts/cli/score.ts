import { messageOf, UserError } from "../../core/errors.ts";
import type { Repo } from "../../core/repo.ts";
import { rootOf, workingTree } from "../../runner/local-repo.ts";
import { readText } from "../../runner/read-text.ts";
import { assess, type Rating } from "../../stages/interview/assess.ts";
import { authorsWords } from "../../stages/interview/issue-text.ts";
import { scoreReport } from "../../stages/interview/wording.ts";
import { normalize } from "../../thread/markdown.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { localPorts } from "./local-ports.ts";
import { renderMarkdown, terminalOn } from "./terminal.ts";

/** GitHub takes 65,536 characters, of up to four bytes each. */
const MAX_ISSUE_BYTES = 300_000;
const NO_REPO: Repo = { paths: async () => [], read: async () => undefined };

export async function score(
  files: readonly string[],
  options: { json?: boolean; provider?: string },
): Promise<ExitCode> {
  const terminal = terminalOn(process.stdout);
  const ports = await localPorts(await rootOf(".").then(workingTree, () => NO_REPO), options.provider);
  let exitCode: ExitCode = EXIT.fine;
  for (const file of files) {
    try {
      const { title, body } = splitIssue(await readText(file, MAX_ISSUE_BYTES));
      const issue = { text: await authorsWords(body, ports.repo), url: file };
      const rating = await assess({ title, issue, decisions: [], comments: [] }, ports);
      terminal.print(
        options.json
          ? JSON.stringify({ file, ...jsonOf(rating) })
          : `${renderMarkdown(scoreReport(file, rating, ports.usesModel).markdown, terminal)}\n`,
      );
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      console.error(`throughline: ${messageOf(error)}`);
      exitCode = EXIT.couldNotRun;
    }
  }
  return exitCode;
}

/** The first line is the title, unless it is too long to be one. */
function splitIssue(text: string): { title: string; body: string } {
  const whole = normalize(text).trim();
  const [first = "", ...rest] = whole.split("\n");
  if (first.length > 256 || first.startsWith("<!--")) return { title: "", body: whole };
  const title = first.replace(/^#+\s*/, "").trim();
  return { title, body: rest.length > 0 ? rest.join("\n").replace(/^=+\n/, "") : title };
}

function jsonOf({ ambiguity, isReady, dimensions, questions }: Rating) {
  return {
    ambiguity,
    ready: isReady,
    dimensions: Object.fromEntries(dimensions.map(({ dimension, clarity }) => [dimension, clarity])),
    questions: questions.map(({ dimension, text, options }) => ({ dimension, text, options })),
  };
}
