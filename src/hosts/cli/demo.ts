import { chooseProvider } from "../../model/choose-provider.ts";
import { playJourney } from "../demo/journey.ts";
import { startLocalGitHub } from "../demo/local-github.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { terminalOn } from "./terminal.ts";

export async function demo({ provider = "rules" }: { provider?: string }): Promise<ExitCode> {
  const terminal = terminalOn(process.stdout);
  const started = performance.now();
  const github = await startLocalGitHub(await chooseProvider(process.env, { provider }));
  try {
    terminal.print(`Throughline, on a GitHub that runs on this machine, with the provider \`${provider}\`.`);
    terminal.print("The people are scripted. The bot is not, and the tests really run.");
    await playJourney(github, terminal);
  } finally {
    await github.close();
  }
  terminal.print(`\nFrom a vague issue to a proved change in ${((performance.now() - started) / 1000).toFixed(0)} s.`);
  return EXIT.fine;
}
