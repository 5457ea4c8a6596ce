import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { GIT } from "../verdicts/plant.js";
import { CLI, millisecondsOf, node, percentile, row } from "./measures.js";
import { VAGUE_ISSUE, withShop } from "./shop.js";

/** "About ten times." */
const LIMIT = 11;

const REPORTS = {
  JUnit: `'<testsuite name="all">' + names.map((name) => '<testcase classname="shop.Orders" name="' + name + '" time="0.001"/>').join("\\n") + "</testsuite>"`,
  TAP: `names.map((name, index) => "ok " + (index + 1) + " - " + name).join("\\n") + "\\n1.." + names.length + "\\n"`,
};

export async function tenTimesTheSize() {
  const [short, long] = [await passOverThread(100), await passOverThread(1_000)];
  const rows = [
    row("A pass over 1,000 comments, against 100: time", long.ms, LIMIT, { against: short.ms, unit: "ms" }),
    row("The same: requests", long.requests, LIMIT, { against: short.requests, unit: "requests" }),
  ];
  for (const [format, report] of Object.entries(REPORTS)) {
    const against = await checkSuite(64_000, report);
    rows.push(
      row(`\`check\` on 640,000 tests in ${format}, against 64,000`, await checkSuite(640_000, report), LIMIT, {
        against,
        unit: "s",
      }),
    );
  }
  return rows;
}

/** Half the comments are the author's, and each of the others is by a different stranger. */
function passOverThread(count) {
  return withShop(undefined, async ({ sandbox, repo, maintainer, reporter, costOf, pass }) => {
    const goal = await reporter.openIssue(VAGUE_ISSUE);
    await costOf(() => maintainer.label(goal, "throughline"));
    sandbox.webhooks.faultFor = () => "drop";
    const talk = (index) =>
      `I saw this too, in **run ${index}** of the \`export\` job. It took a while to open.\n\n> an earlier remark\n\nThanks for looking.`;
    for (let index = 0; index < count; index++)
      (index % 2 === 0 ? reporter : sandbox.person(repo, `stranger-${index}`)).comment(goal, talk(index));

    const times = [];
    let cost;
    for (let run = 0; run < 5; run++) {
      reporter.comment(goal, talk(count + run));
      times.push(await millisecondsOf(async () => (cost = await costOf(() => pass(goal)))));
    }
    return { ms: percentile(times, 0.5), requests: cost.requests };
  });
}

/** The project's test command only writes a report, so that the time is Throughline's own. */
async function checkSuite(count, report) {
  const cwd = await mkdtemp(join(tmpdir(), "throughline-bench-"));
  try {
    const script = `const names = Array.from({ length: ${count} }, (_, index) => "exports the order numbered " + index);\nrequire("fs").writeFileSync("report", ${report});`;
    await writeFile(join(cwd, "suite.cjs"), script);
    await execa(
      "mkdir .github && echo 'checks: { test: { run: node suite.cjs, reports: report } }' > .github/throughline.yml && git init --quiet --initial-branch=main && git add . && git commit --quiet -m Base && echo > change.js",
      { cwd, shell: true, env: GIT },
    );
    return (await millisecondsOf(() => node([CLI, "check", "--base", "main", "--json"], {}, { cwd }))) / 1000;
  } finally {
    await rm(cwd, { recursive: true });
  }
}
