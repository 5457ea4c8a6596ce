import { playJourney } from "../../dist/hosts/demo/journey.js";
import { startLocalGitHub } from "../../dist/hosts/demo/local-github.js";
import { scriptedModel } from "../../test/support/scripted-model.js";
import { WITH_AN_EXTRA } from "../simulation/journeys.js";
import { PLAYS, withoutFaults } from "../simulation/simulate.js";
import { row } from "./measures.js";
import { VAGUE_ISSUE, withShop } from "./shop.js";

const THREE_DAYS_MS = 3 * 86_400_000;

/** The dearest of four rounds: the first and the second, of a goal started by the label and of one started by the command. */
export function interviewRounds() {
  const model = scriptedModel();
  const { interviewer } = model.script;
  model.script.interviewer = (input) => interviewer({ ...input, answers: [] });
  return withShop(model, async ({ repo, maintainer, reporter, costOf, pass }) => {
    const rounds = [];
    const round = async (act) => rounds.push({ ...(await costOf(act)), calls: model.calls.splice(0).length });
    for (const start of [
      (goal) => maintainer.label(goal, "throughline"),
      (goal) => maintainer.comment(goal, "/tl start"),
    ]) {
      const goal = await reporter.openIssue(VAGUE_ISSUE);
      await round(() => start(goal));
      await round(() => reporter.comment(goal, "1a"));
    }
    const asked = repo.issues.flatMap(({ comments }) => comments).filter(({ body }) => body.includes(":round-"));
    if (asked.length !== rounds.length) throw new Error("The rounds were not all asked.");

    const settled = await costOf(() => pass(1));
    const untracked = await costOf(async () => reporter.comment(await reporter.openIssue(VAGUE_ISSUE), "Any news?"));
    const most = (name) => Math.max(...rounds.map((cost) => cost[name]));
    return [
      row("An interview round: model calls", most("calls"), 1),
      row("An interview round: reads", most("reads"), 8),
      row("An interview round: writes", most("writes"), 3),
      row("A settled item: writes and model calls", settled.writes + model.calls.length, 0),
      row("Events on an untracked issue: requests", untracked.requests, 0),
    ];
  });
}

/** Each simulated journey, without faults, on each host. */
export async function journeys() {
  const rows = [];
  for (const play of PLAYS)
    rows.push(row(`${play.name}: requests`, (await withoutFaults(play)).requests, play.mostRequests));
  return rows;
}

export async function demo() {
  const github = await startLocalGitHub(undefined);
  try {
    await playJourney(github, { columns: 80, style: (_, text) => text, print() {} });
    const requests = github.sandbox.wire.exchanges.reduce((sum, { cost }) => sum + cost, 0);
    return [row("The demo: requests", requests, 161)];
  } finally {
    await github.close();
  }
}

/** Of every ten goals, one is building, one awaits the review of its spec, and eight await answers. None has changed for days. */
export function sweepOf(count) {
  return withShop(undefined, async ({ repo, maintainer, costOf, sweep }) => {
    for (let index = 0; index < count; index++) {
      await costOf(() => maintainer.openIssue(index % 5 === 0 ? WITH_AN_EXTRA : VAGUE_ISSUE, ["throughline"]));
      if (index % 10 === 0) await costOf(() => maintainer.merge(repo.issues.at(-1).number));
    }
    const afterChanges = await costOf(sweep);
    for (const issue of repo.issues) issue.updatedAt = new Date(Date.now() - THREE_DAYS_MS).toISOString();
    const quiet = await costOf(sweep);
    if (afterChanges.writes + quiet.writes > 0) throw new Error("The goals were not settled.");
    return [
      row(`A sweep of ${count} settled goals: requests`, quiet.requests, 50),
      row("The same, when all of them have just changed", afterChanges.requests, 2 * count),
    ];
  });
}
