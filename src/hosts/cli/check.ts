import { chooseProvider, type ProviderChoice } from "../../model/choose-provider.ts";
import { evaluate, type Subject } from "../local/evaluate.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { untilInterrupted } from "./interrupt.ts";

export async function check(options: Subject & ProviderChoice & { json?: boolean }): Promise<ExitCode> {
  const provider = await chooseProvider(process.env, options);
  const { passed, verdict, tests, text } = await untilInterrupted((signal) =>
    evaluate(options, { provider, signal, onProgress: console.error }),
  );
  if (options.json) {
    const { score, warnings, appraisal } = verdict;
    const criteria = verdict.criteria.map(({ id, result, basis }) => ({ id, result, evidence: basis }));
    const blockers = verdict.blockers.map(({ id, text }) => ({ id, text }));
    console.log(JSON.stringify({ passed, score, criteria, blockers, warnings, tests, ...appraisal }));
  } else {
    const { renderMarkdown, terminalOn } = await import("./terminal.ts");
    console.log(
      `\n${renderMarkdown(text.markdown, terminalOn(process.stdout), !passed && verdict.blockers.length > 0)}`,
    );
  }
  return passed ? EXIT.fine : EXIT.negative;
}
