import { messageOf, UserError } from "../../core/errors.ts";
import type { Repo } from "../../core/repo.ts";
import { createPorts } from "../../model/ask.ts";
import { chooseProvider, type ProviderChoice } from "../../model/choose-provider.ts";
import { rootOf, workingTree } from "../../runner/local-repo.ts";
import { assess, type Rating } from "../../stages/interview/assess.ts";
import { transcriptOf } from "../../stages/interview/transcript.ts";
import { scoreReport } from "../../stages/interview/wording.ts";
import { readIssueFile } from "../local/issue-file.ts";
import { surroundingsOf } from "../local/surroundings.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { renderMarkdown, terminalOn } from "./terminal.ts";

const NO_REPO: Repo = { paths: async () => [], read: async () => undefined };

export async function score(files: readonly string[], options: ProviderChoice & { json?: boolean }): Promise<ExitCode> {
  const terminal = terminalOn(process.stdout);
  const ports = createPorts(
    await surroundingsOf(
      await rootOf(".").then(workingTree, () => NO_REPO),
      await chooseProvider(process.env, options),
    ),
  );
  let exitCode: ExitCode = EXIT.fine;
  for (const file of files) {
    try {
      const rating = await assess(await transcriptOf(await readIssueFile(file), ports.repo), ports);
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

function jsonOf({ ambiguity, isReady, dimensions, questions }: Rating) {
  return {
    ambiguity,
    ready: isReady,
    dimensions: Object.fromEntries(dimensions.map(({ dimension, clarity }) => [dimension, clarity])),
    questions: questions.map(({ dimension, text, options }) => ({ dimension, text, options })),
  };
}
