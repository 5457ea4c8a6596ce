import { createRequire } from "node:module";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { messageOf, UserError } from "../../core/errors.ts";
import { PROVIDER_NAMES } from "../../model/choose-provider.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";

/** Each command is loaded only when it is run, which keeps `--help` quick. */
export function createProgram(onExit: (code: ExitCode) => void): Command {
  const { version, description } = createRequire(import.meta.url)("../../../package.json");
  const program = new Command("throughline")
    .description(description)
    .version(version)
    .showHelpAfterError("Run with --help to see what can be given.")
    .addHelpText("afterAll", "\nExit codes: 0 fine, 1 a negative verdict or an invalid file, 2 could not run.")
    .exitOverride();
  const provider = (fallback: string) =>
    new Option("--provider <name>", `what answers the model's steps; by default ${fallback}`).choices(PROVIDER_NAMES);
  const fromEnvironment = "THROUGHLINE_PROVIDER, else the one whose key is set, else rules";
  const answers = () =>
    new Option(
      "--answers <folder>",
      "be the model yourself: prompts are left in the folder, and answers read from it",
    ).conflicts("provider");
  const issueFile = "an issue as text or Markdown, with its title on the first line";

  program
    .command("demo")
    .description("play the whole journey, from an issue to a proved pull request, on a local GitHub")
    .addOption(
      new Option("--scenario <name>", "with stuck, a pull request that never converges")
        .choices(["journey", "stuck"])
        .default("journey"),
    )
    .addOption(provider("rules, which spends nothing"))
    .action(async (options) => onExit(await (await import("./demo.ts")).demo(options)));

  program
    .command("score")
    .description("rate how ambiguous an issue is, and show what would be asked")
    .argument("<file...>", issueFile)
    .option("--json", "print one line of JSON for each file")
    .addOption(provider(fromEnvironment))
    .addOption(answers())
    .action(async (files, options) => onExit(await (await import("./score.ts")).score(files, options)));

  program
    .command("interview")
    .description("ask about an issue until it is clear, keeping the thread in a file beside it")
    .argument("<file>", issueFile)
    .option("--reply <text>", "answer the last questions, where there is no terminal to type in")
    .addOption(provider(fromEnvironment))
    .addOption(answers())
    .action(async (file, options) => onExit(await (await import("./interview.ts")).interview(file, options)));

  program
    .command("spec")
    .description("end the interview and write spec.md, plan.md and contract.md; if they exist, remake the contract")
    .argument("<file>", issueFile)
    .requiredOption("--issue <number>", "the number that the folder and the tests' tags carry", issueNumber)
    .option("--revise <text>", "change the spec that exists, and keep your own edits")
    .option("--reply <text>", "answer a question or an escalation, where there is no terminal to type in")
    .addOption(provider(fromEnvironment))
    .addOption(answers())
    .action(async (file, options) => onExit(await (await import("./interview.ts")).spec(file, options)));

  program
    .command("check")
    .description("run lint, build and test on a copy of the working tree, and find what the tests prove")
    .requiredOption("--base <ref>", "the branch or commit that the change is to be merged into")
    .option("--contract <file>", 'any Markdown with a list under an "Acceptance criteria" heading')
    .option("--issue <number>", "the issue whose contract applies, and whose number the tests' tags carry", issueNumber)
    .option("--task <id>", "with --issue, hold the change to one task's criteria, such as T-1's", (id) =>
      id.toUpperCase(),
    )
    .option("--json", "print the result as one line of JSON")
    .addOption(provider(fromEnvironment))
    .addOption(answers())
    .action(async (options) => onExit(await (await import("./check.ts")).check(options)));

  program
    .command("validate")
    .description("show how a config, spec, plan, contract, role, skill or report is read")
    .argument("<file...>")
    .option("--json", "print one line of JSON for each file")
    .action(async (files, options) => onExit(await (await import("./validate.ts")).validate(files, options)));

  program
    .command("init")
    .description("write the workflows and the config into this repository, or upgrade them and keep your edits")
    .addOption(provider("anthropic, or what it was last time"))
    .option("--action <owner/repo@ref>", "use a published copy of the Action, and copy none into the repository")
    .option("--app", "write only the checks workflow, for a repository that the App serves")
    .action(async (options) => onExit(await (await import("./init.ts")).init(options)));

  program
    .command("doctor")
    .description("find what is wrong with this repository's set-up; with GITHUB_TOKEN set, its settings on GitHub too")
    .action(async () => onExit(await (await import("./doctor.ts")).doctor()));

  program
    .command("serve")
    .description("run the GitHub App; without APP_ID, open the page that registers one")
    .action(async () => onExit(await (await import("./serve.ts")).serve()));

  return program;
}

export async function main(argv: readonly string[]): Promise<ExitCode> {
  let exitCode: ExitCode = EXIT.fine;
  try {
    await createProgram((code) => {
      exitCode = code;
    }).parseAsync(argv);
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.fine : EXIT.couldNotRun;
    console.error(`throughline: ${messageOf(error)}`);
    if (!(error instanceof UserError))
      console.error(process.env.THROUGHLINE_DEBUG ? error : "Set THROUGHLINE_DEBUG=1 to see where this happened.");
    return EXIT.couldNotRun;
  }
}

function issueNumber(text: string): number {
  if (!/^#?[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be an issue's number.");
  return Number(text.replace("#", ""));
}
