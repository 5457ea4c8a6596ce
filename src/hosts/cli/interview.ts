import { createInterface } from "node:readline/promises";
import type { Markdown } from "../../core/wanted.ts";
import type { ProviderChoice } from "../../model/choose-provider.ts";
import { rootOf, workingTree } from "../../runner/local-repo.ts";
import { openEscalation } from "../../thread/escalations.ts";
import { openDesk } from "../local/desk.ts";
import {
  draftLocally,
  endInterview,
  folderOf,
  interviewLocally,
  type LocalGoal,
  redraftLocally,
  reply,
} from "../local/goal.ts";
import { readIssueFile } from "../local/issue-file.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { surroundingsOf } from "./surroundings.ts";
import { renderMarkdown, terminalOn } from "./terminal.ts";

type Options = ProviderChoice & { reply?: string };

export function interview(file: string, options: Options): Promise<ExitCode> {
  return atDesk(file, options, async (goal) => {
    if (!(await converse(goal))) return EXIT.negative;
    console.log(`The issue is clear. Next: throughline spec ${file} --issue NUMBER`);
    return EXIT.fine;
  });
}

export function spec(file: string, options: Options & { issue: number; revise?: string }): Promise<ExitCode> {
  return atDesk(file, options, async (goal) => {
    const folder = await folderOf(goal.repo, options.issue);
    if (folder !== undefined) {
      const { files, faults, reply: answer } = await redraftLocally(goal, folder, options.revise);
      for (const line of [answer, ...files.map(({ path }) => `wrote ${path}`), ...faults]) if (line) console.log(line);
      if (files.length + faults.length === 0) console.log(`${folder} is up to date.`);
      return faults.length > 0 ? EXIT.negative : EXIT.fine;
    }

    const isInterviewing =
      (await interviewLocally(goal)) && !goal.desk.thread.posts.some(({ record }) => record.key === "status");
    if (isInterviewing && !openEscalation(goal.desk.thread)) endInterview(goal);
    while (await converse(goal)) {
      console.error("Drafting the spec and the plan");
      const files = await draftLocally(goal, options.issue);
      for (const { path } of files) console.log(`wrote ${path}`);
      if (files.length > 0) return EXIT.fine;
    }
    return EXIT.negative;
  });
}

/** The thread is saved however the work ends, so that no reply and no paid answer is lost. */
async function atDesk(file: string, options: Options, work: (goal: LocalGoal) => Promise<ExitCode>): Promise<ExitCode> {
  const issue = await readIssueFile(file);
  const root = await rootOf(".");
  const desk = await openDesk(`${file.replace(/\.\w+$/, "")}.thread.json`);
  const goal = { ...(await surroundingsOf(workingTree(root), options)), root, issue, desk };
  const isRepeated =
    desk.thread.remarks.at(-1)?.body === options.reply &&
    (desk.thread.remarks.at(-1)?.id ?? 0) > (desk.thread.posts.findLast(({ text }) => text !== "")?.id ?? 0);
  if (options.reply !== undefined && !isRepeated) reply(goal, options.reply);
  try {
    return await work(goal);
  } finally {
    await desk.save();
  }
}

/** Asks until the interview is over. Without a terminal to type in, it shows the questions and stops. */
async function converse(goal: LocalGoal): Promise<boolean> {
  for (let waiting = await interviewLocally(goal); waiting; waiting = await interviewLocally(goal)) {
    await goal.desk.save();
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
