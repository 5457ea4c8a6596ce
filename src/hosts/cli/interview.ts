import { createInterface } from "node:readline/promises";
import type { File } from "../../core/repo.ts";
import type { Markdown } from "../../core/wanted.ts";
import { chooseProvider, type ProviderChoice } from "../../model/choose-provider.ts";
import { readSpec } from "../../spec/spec-file.ts";
import { cutShort, draftLocally, interviewLocally, type LocalGoal, redraftLocally, reply } from "../local/goal.ts";
import { withLocalThread } from "../local/with-thread.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { renderMarkdown, terminalOn } from "./terminal.ts";

type Options = ProviderChoice & { reply?: string };

export async function interview(file: string, options: Options): Promise<ExitCode> {
  return withLocalThread(
    { file, reply: options.reply, provider: await chooseProvider(process.env, options) },
    async (goal) => {
      if (!(await converse(goal))) return EXIT.negative;
      console.log(`The issue is clear. Next: throughline spec ${file} --issue NUMBER`);
      return EXIT.fine;
    },
  );
}

export async function spec(file: string, options: Options & { issue: number; revise?: string }): Promise<ExitCode> {
  return withLocalThread(
    { file, reply: options.reply, provider: await chooseProvider(process.env, options) },
    async (goal) => {
      const redrafted = await redraftLocally(goal, options.issue, options);
      if (redrafted) {
        console.log(redrafted.report);
        return redrafted.isDone ? EXIT.fine : EXIT.negative;
      }

      await cutShort(goal);
      while (await converse(goal)) {
        console.error("Drafting the spec and the plan");
        const files = await draftLocally(goal, options.issue);
        for (const { path } of files) console.log(`wrote ${path}`);
        if (files.length === 0) continue;
        console.log(`\n${whatIsAgreed(files, options.issue)}`);
        return EXIT.fine;
      }
      return EXIT.negative;
    },
  );
}

/** Asks until the interview is over. Without a terminal to type in, it shows the questions and stops. */
async function converse(goal: LocalGoal): Promise<boolean> {
  for (let waiting = await interviewLocally(goal); waiting; waiting = await interviewLocally(goal)) {
    await goal.local.save();
    const text = await prompt(waiting);
    if (text === "") {
      console.log('\nAnswer with --reply "…", or edit the issue, and run this again.');
      return false;
    }
    reply(goal, text);
  }
  return true;
}

async function prompt({ markdown }: Markdown): Promise<string> {
  console.log(
    renderMarkdown(
      markdown.replace(/someone with write access comments `\/tl choose N`/, "reply with a number"),
      terminalOn(process.stdout),
    ),
  );
  if (!process.stdin.isTTY) return "";
  console.log("\nType your reply, and end it with an empty line.");
  const lines: string[] = [];
  const typing = createInterface({ input: process.stdin, output: process.stdout, prompt: "> " });
  typing.prompt();
  for await (const line of typing) {
    if (line.trim() === "") break;
    lines.push(line);
    typing.prompt();
  }
  typing.close();
  return lines.join("\n");
}

function whatIsAgreed(files: readonly File[], issue: number): string {
  const { criteria = [], assumptions = [] } =
    readSpec(files.find(({ path }) => path.endsWith("/spec.md"))?.text ?? "").value ?? {};
  return [
    ...criteria.map(({ id, kind, text }) => `${id} (${kind}) ${text}`),
    ...assumptions.map((assumption) => `Assumed: ${assumption}`),
    ...(criteria.some(({ kind }) => kind === "new" || kind === "keep")
      ? []
      : ["No test can prove these. Say what should happen with --revise."]),
    `Next: commit these files to your base branch. Then, on a change: throughline check --base BRANCH --issue ${issue}`,
  ].join("\n");
}
