import { chooseProvider, type ProviderChoice } from "../../model/choose-provider.ts";
import type { Subject } from "../local/due-work.ts";
import { asJson, evaluate } from "../local/evaluate.ts";
import { shelfIn } from "../local/kept-evidence.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { untilInterrupted } from "./interrupt.ts";

export async function check(options: Subject & ProviderChoice & { json?: boolean }): Promise<ExitCode> {
  const provider = await chooseProvider(process.env, options);
  const shelf = options.answers === undefined ? undefined : shelfIn(options.answers);
  const evaluation = await untilInterrupted((signal) =>
    evaluate(options, { provider, shelf, signal, onProgress: console.error }),
  );
  const { passed, verdict, text } = evaluation;
  if (options.json) {
    console.log(JSON.stringify(asJson(evaluation)));
  } else {
    const { renderMarkdown, terminalOn } = await import("./terminal.ts");
    console.log(
      `\n${renderMarkdown(text.markdown, terminalOn(process.stdout), !passed && verdict.blockers.length > 0)}`,
    );
  }
  return passed ? EXIT.fine : EXIT.negative;
}
