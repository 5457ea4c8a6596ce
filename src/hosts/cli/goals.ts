import { UserError } from "../../core/errors.ts";
import { openGoals } from "../../github/issues.ts";
import { snapshotOf } from "../../github/snapshot.ts";
import { chooseProvider } from "../../model/choose-provider.ts";
import { openItems } from "../../reconcile/affected.ts";
import { unsettled } from "../../reconcile/dry-run.ts";
import { eventLine, goalLine, interviewLines, summaryLine, taskLines } from "../remote/describe.ts";
import { connectAsUser, readKnownItem, settle, statusOfItem } from "../remote/host.ts";
import { readOverview } from "../remote/overview.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { renderMarkdown, terminalOn } from "./terminal.ts";

export async function run(
  item: number | undefined,
  options: { dryRun?: boolean; provider?: string },
): Promise<ExitCode> {
  const { env } = process;
  const provider = await chooseProvider(env, options);
  // Verdicts by rules would take the place of a model's, so that must be asked for.
  if (!provider && !options.provider && !env.THROUGHLINE_PROVIDER)
    throw new UserError("No model key is set. To go on without a model, give --provider rules.");
  const host = { github: await connectAsUser(), provider, environment: env };
  const snapshot = snapshotOf(host.github);
  const items = item === undefined ? await openItems(snapshot) : [item];
  await snapshot.items(items);
  for (const number of items) await readKnownItem(host.github, number, snapshot);

  const acts = await unsettled(host, items, { snapshot });
  if (acts.size === 0) console.log("There is nothing to do.");
  if (options.dryRun) {
    for (const [number, act] of acts) console.log(`#${number} would begin with: ${act}`);
    return EXIT.fine;
  }
  const obstacles = await settle(host, [...acts.keys()], (number) => console.log(`Bringing #${number} up to date`));
  if (obstacles.length > 0) throw new UserError(obstacles.join("\n"));
  return EXIT.fine;
}

export async function status(item: number | undefined, { line }: { line?: boolean }): Promise<ExitCode> {
  const github = await connectAsUser();
  const terminal = terminalOn(process.stdout);
  if (item === undefined) {
    const goals = await openGoals(github);
    terminal.print(line || goals.length === 0 ? summaryLine(goals) : goals.map(goalLine).join("\n"));
    return EXIT.fine;
  }
  const { item: goal, snapshot } = await readKnownItem(github, item);
  terminal.print(goalLine(goal));
  if (line) return EXIT.fine;
  const overview = await readOverview(snapshot, goal);
  const next = renderMarkdown((await statusOfItem(github, item, snapshot)).markdown, terminal);
  terminal.print([...interviewLines(overview), ...taskLines(overview), "", next].join("\n"));
  return EXIT.fine;
}

export async function log(item: number, { json }: { json?: boolean }): Promise<ExitCode> {
  const github = await connectAsUser();
  const { item: goal, snapshot } = await readKnownItem(github, item);
  const { events } = await readOverview(snapshot, goal);
  for (const event of events) console.log(json ? JSON.stringify(event) : eventLine(event));
  if (events.length === 0) console.error(`Nothing has been recorded on ${item}.`);
  return EXIT.fine;
}
