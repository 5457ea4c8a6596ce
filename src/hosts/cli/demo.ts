import { chooseProvider } from "../../model/choose-provider.ts";
import { playJourney } from "../demo/journey.ts";
import { startLocalGitHub } from "../demo/local-github.ts";
import { playOrdinary } from "../demo/ordinary.ts";
import { playStuck } from "../demo/stuck.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { terminalOn } from "./terminal.ts";

const SCENARIOS = {
  journey: { play: playJourney, arc: "From a vague issue to a proved change" },
  ordinary: { play: playOrdinary, arc: "Three pull requests with no contract" },
  stuck: { play: playStuck, arc: "From a stalled pull request to a proved, smaller change" },
};

export async function demo({
  provider = "rules",
  scenario,
}: {
  provider?: string;
  scenario: keyof typeof SCENARIOS;
}): Promise<ExitCode> {
  const terminal = terminalOn(process.stdout);
  const { play, arc } = SCENARIOS[scenario];
  const started = performance.now();
  const github = await startLocalGitHub(await chooseProvider(process.env, { provider }));
  try {
    terminal.print(`Throughline, on a GitHub that runs on this machine, with the provider \`${provider}\`.`);
    terminal.print("The people are scripted. The bot is not, and the tests really run.");
    await play(github, terminal);
  } finally {
    await github.close();
  }
  terminal.print(`\n${arc} in ${((performance.now() - started) / 1000).toFixed(0)} s.`);
  return EXIT.fine;
}
