import { createRequire } from "node:module";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { messageOf, UserError } from "../../core/errors.ts";
import { PROVIDER_NAMES } from "../../model/choose-provider.ts";
import { IMPLEMENTERS } from "../setup/names.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";

/** Each command is loaded only when it is run, which keeps `--help` quick. */
function createProgram(onExit: (code: ExitCode) => void): Command {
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
      new Option(
        "--scenario <name>",
        "with ordinary, pull requests with no contract; with stuck, one that never converges",
      )
        .choices(["journey", "ordinary", "stuck"])
        .default("journey"),
    )
    .addOption(provider("rules, which spends nothing"))
    .action(async (options) => onExit(await (await import("./demo.ts")).demo(options)));

  program
    .command("replay")
    .description("show the evidence for this repository's recent commits that changed code and tests")
    .option("--last <number>", "how many such commits", count, 5)
    .option("--json", "print one line of JSON for each commit")
    .action(async (options) => onExit(await (await import("./replay.ts")).replay(options)));

  program
    .command("sandbox")
    .description("try the bot on a copy of a repository, on a local page, with no GitHub account")
    .argument("[folder]", "a git repository", ".")
    .option("--port <number>", "where the page listens; 0 takes any free port", port, 0)
    .addOption(provider("rules, which spends nothing"))
    .action(async (folder, options) => onExit(await (await import("./sandbox.ts")).sandbox(folder, options)));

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
    .option(
      "--contract <file>",
      "any Markdown that lists criteria, such as an issue or a spec-kit, Kiro or OpenSpec file",
    )
    .option("--issue <number>", "the issue whose contract applies, and whose number the tests' tags carry", issueNumber)
    .option("--task <id>", "with --issue, hold the change to one task's criteria, such as T-1's", (id) =>
      id.toUpperCase(),
    )
    .option("--challenge", "also run tests that a model writes for the criteria, in the copy and with your rights")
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
    .addOption(
      new Option("--implementer <agent>", "also write a workflow that hands each task to this coding agent").choices(
        IMPLEMENTERS,
      ),
    )
    .action(async (options) => onExit(await (await import("./init.ts")).init(options)));

  program
    .command("doctor")
    .description("run the checks once, and find what is wrong with the set-up; with GITHUB_TOKEN set, on GitHub too")
    .option(
      "--live",
      "also try on GitHub what only it can confirm, with three issues and a pull request that are then closed",
    )
    .action(async (options) => onExit(await (await import("./doctor.ts")).doctor(options)));

  const onGitHub = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .addHelpText(
        "after",
        "\nIt needs GITHUB_TOKEN or GH_TOKEN, and works on `origin`. Where an App is the bot, set THROUGHLINE_APP to its slug.",
      );

  onGitHub("run", "bring an issue or a pull request on GitHub up to date, as you")
    .argument("[item]", "its number; by default every open goal and pull request", issueNumber)
    .option("--dry-run", "write nothing, and say how each pass would begin")
    .addOption(provider("THROUGHLINE_PROVIDER, else the one whose key is set"))
    .action(async (item, options) => onExit(await (await import("./goals.ts")).run(item, options)));

  onGitHub("status", "list the open goals, or show one with its tasks and its next step")
    .argument("[issue]", "a goal's number", issueNumber)
    .option("--line", "print one line, for a prompt or a status bar")
    .action(async (item, options) => onExit(await (await import("./goals.ts")).status(item, options)));

  onGitHub("log", "print all that is recorded of a goal and its pull requests, oldest first")
    .argument("<issue>", "a goal's number", issueNumber)
    .option("--json", "print each event in full, as JSON Lines")
    .action(async (item, options) => onExit(await (await import("./goals.ts")).log(item, options)));

  onGitHub("monitor", "watch goals, their interviews, tasks, attempts, spec and log")
    .argument("[issue]", "the goal to show first", issueNumber)
    .action(async (item) => onExit(await (await import("./monitor.ts")).monitor(item)));

  program
    .command("mcp")
    .description("serve a coding agent over MCP on standard input and output; the agent is the model")
    .action(async () => onExit(await (await import("./mcp.ts")).mcp(version)));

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

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("It must be a number from 0 to 65535.");
  return Number(text);
}

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number, 1 or more.");
  return Number(text);
}

function issueNumber(text: string): number {
  if (!/^#?[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be an issue's number.");
  return Number(text.replace("#", ""));
}
