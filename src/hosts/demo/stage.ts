import { DEFAULT_CONFIG } from "../../config/read.ts";
import { UserError } from "../../core/errors.ts";
import { issueNumbered } from "../../sandbox/state.ts";
import type { Terminal } from "../cli/terminal.ts";
import { checksJob, type LocalGitHub } from "./local-github.ts";
import { narrator } from "./narrator.ts";
import { sampleFiles } from "./sample.ts";

/** The sample shop, its people, and the means to play a scene in it. */
export async function setStage({ sandbox, settle }: LocalGitHub, terminal: Terminal) {
  const repo = await sandbox.createRepository("example", "shop");
  const maintainer = sandbox.person(repo, "maintainer", "admin");
  await maintainer.push("main", await sampleFiles("shop"));
  repo.jobs.set(DEFAULT_CONFIG.checks.workflow, checksJob);
  const narrate = narrator(repo, terminal);

  return {
    repo,
    maintainer,
    implementer: sandbox.person(repo, "implementer", "write"),
    reporter: sandbox.person(repo, "reporter"),
    async scene<T>(title: string, act: () => Promise<T> | T): Promise<T> {
      terminal.print(`\n${terminal.style(["bold", "cyan"], `── ${title}`)}\n`);
      const result = await act();
      await settle();
      narrate();
      return result;
    },
    expectCheck(pull: number, conclusion: string): void {
      const check = repo.checkRuns.findLast(({ sha }) => sha === issueNumbered(repo, pull).pull?.head.sha);
      expected(check?.conclusion === conclusion ? check : undefined, `the check to end in ${conclusion}`);
    },
  };
}

export function expected<T>(thing: T | undefined, what: string): T {
  if (thing === undefined) throw new UserError(`The demo cannot go on: its script expected ${what} here.`);
  return thing;
}
