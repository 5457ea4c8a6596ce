import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runChecks } from "../../dist/hosts/demo/local-github.js";
import { sampleFiles } from "../../dist/hosts/demo/sample.js";
import { askedOfTheChecks } from "../../dist/spec/challenges.js";
import { readRecord } from "../../dist/thread/record.js";

const TESTS = "test/spreadsheet.test.js";
const realRuns = new Map();

/** The sample shop, its people, what they can see, and the checks that pass a commit which no test proves. */
export async function setStage(sandbox, config = "") {
  const repo = await sandbox.createRepository("example", "shop");
  const maintainer = sandbox.person(repo, "maintainer", "admin");
  const implementer = sandbox.person(repo, "implementer", "write");
  await maintainer.push("main", {
    ...(await sampleFiles("shop")),
    "package.json": '{ "type": "module" }',
    ".github/throughline.yml": `checks:\n  test: node --test\n  mutants: 0\n${config}`,
    ".github/workflows/agent.yml": "on: workflow_dispatch",
    ".github/workflows/throughline.yml": "on: workflow_dispatch",
  });
  repo.jobs.set("throughline-checks.yml", (event) => evidenceFor(event, repo));

  const [unproved, accepted] = [new Set(), new Set()];
  /** `remark` makes a new attempt of the same code. */
  const push = async (branch, sample, remark) => {
    const files = await sampleFiles(sample);
    const commit = await implementer.push(branch, remark ? { [TESTS]: `${files[TESTS]}// ${remark}\n` } : files);
    if (sample === "push-1") unproved.add(commit);
  };
  const propose = async (branch, sample, issue) => {
    await push(branch, sample);
    await implementer.openPull({ title: branch, body: `Closes #${issue}`, head: branch });
  };
  const people = {
    maintainer,
    reporter: sandbox.person(repo, "reporter"),
    stranger: sandbox.person(repo, "stranger"),
    push,
    propose,
    /** For a maintainer's act after which the hollow test stands in nobody's way. */
    waiving: (act) => () => {
      unproved.clear();
      return act();
    },
    /** For an `accept`, after which the hollow test's commit may pass, but only with a verdict that says so. */
    accepting: (act) => () => {
      for (const commit of unproved) accepted.add(commit);
      return act();
    },
  };
  const see = viewOf(repo, sandbox);
  // A commit status has no summary, and leads to the verdict's comment.
  const verdictOn = (sha) => see.said(repo.issues.find(({ pull }) => pull?.head.sha === sha)?.number, "verdict");
  const isAccepted = ({ sha, summary = verdictOn(sha) }) => accepted.has(sha) && summary?.includes("accepted by");
  const unprovedGreens = () =>
    checksOn(repo)
      .filter((check) => unproved.has(check.sha) && /success|neutral/.test(check.state) && !isAccepted(check))
      .map(({ title }) => title);
  return { repo, people, see, unprovedGreens };
}

/** The App's check runs, or the Action's commit statuses, oldest first. */
export function checksOn({ checkRuns, statuses }) {
  return [
    ...checkRuns.map(({ sha, conclusion, output }) => ({ sha, state: conclusion ?? "pending", ...output })),
    ...statuses.map(({ sha, state, description }) => ({ sha, state, title: description })),
  ];
}

function viewOf(repo, { webhooks }) {
  const { issues } = repo;
  const openPull = (branch) => issues.find(({ pull, closedAt }) => pull?.head.branch === branch && !closedAt);
  return {
    pull: (branch) => openPull(branch)?.number,
    check: (branch) => checksOn(repo).findLast(({ sha }) => sha === openPull(branch)?.pull.head.sha)?.state,
    /** How many different orders the implementer's workflow has been given. */
    orders() {
      const given = webhooks.deliveries.filter(({ payload }) => payload.workflow?.endsWith?.("/agent.yml"));
      return new Set(given.map(({ payload }) => JSON.stringify(payload.inputs))).size;
    },
    said: (number, key) =>
      issues[number - 1]?.comments.map(({ body }) => readRecord(body)).find((post) => post?.record.key.startsWith(key))
        ?.text,
    has: (number, label) => issues[number - 1].labels.includes(`throughline:${label}`),
    readyTask: () => issues.find(({ labels, closedAt }) => !closedAt && labels.includes("throughline:ready"))?.number,
  };
}

/** The tests of each version of the code really run once. Later runs get that evidence, with their own commits. */
async function evidenceFor(event, repo) {
  const comments = repo.issues.findLast(({ pull }) => pull?.head.branch === event.head.branch)?.comments ?? [];
  const code = JSON.stringify([
    readFileSync(join(event.checkout, "src/orders.js"), "utf8"),
    repo.issues[0].title,
    askedOfTheChecks(comments.map(({ body }) => body)).challenges.map(({ id }) => id),
  ]);
  if (event.head.branch.startsWith("throughline/")) return {};
  const commits = { head: event.head.sha, before: repo.branches.get("main") };
  if (!realRuns.has(code)) realRuns.set(code, runChecks(event, "throughline-checks.yml"));
  const evidence = JSON.parse((await realRuns.get(code))["throughline-evidence"]["evidence.json"]);
  return { "throughline-evidence": { "evidence.json": JSON.stringify({ ...evidence, commits }) } };
}
