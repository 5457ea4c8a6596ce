import { expect, onTestFinished } from "vitest";
import { startLocalGitHub } from "../../src/hosts/demo/local-github.ts";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { readFile } from "../../src/sandbox/git.ts";
import { issueNumbered } from "../../src/sandbox/state.ts";
import { readRecord } from "../../src/thread/record.ts";
import { checksJobOnce } from "./checks-job.ts";

/** Each is shown a test's sandbox when the test ends. */
export const inspectors = [];

export const VAGUE_ISSUE = { title: "Orders export", body: "The export is a pain to open. Can we sort that out?" };

export const ONE_TASK_ISSUE = {
  title: "The export of no orders lacks its header",
  body: `## Acceptance criteria

- \`exportOrders\` puts a customer name that holds a comma in double quotes.
- \`exportOrders([])\` returns only the header line.`,
};

export const TWO_TASK_ISSUE = {
  title: "Make the orders export safe for spreadsheets",
  body: `${ONE_TASK_ISSUE.body}\n- Nice to have: totals have two decimals, so 5 is written as 5.00.`,
};

/**
 * The App on the sandbox, with the sample shop and a person for each role. Every act waits for the bot to settle.
 * Even a small issue gets a spec, unless a test asks for the short path.
 */
export async function createWorld({
  provider = undefined,
  files = {},
  config = "",
  hasApp = true,
  shortPathUpTo = 0,
} = {}) {
  const github = await startLocalGitHub(provider);
  const { sandbox, settle } = github;
  if (!hasApp) sandbox.webhooks.urls = [];
  onTestFinished(async () => {
    await github.close();
    for (const inspect of inspectors) inspect(sandbox);
  });

  const repo = await sandbox.createRepository("example", "shop");
  const person = (login, role) => {
    const hasty = sandbox.person(repo, login, role);
    const acts = Object.entries(hasty).map(([name, act]) => [
      name,
      async (...args) => {
        const result = await act(...args);
        await settle();
        return result;
      },
    ]);
    return { ...Object.fromEntries(acts), user: hasty.user, hasty };
  };
  const people = {
    admin: person("admin", "admin"),
    writer: person("writer", "write"),
    implementer: person("implementer", "write"),
    triager: person("triager", "triage"),
    reporter: person("reporter"),
    stranger: person("stranger"),
  };

  // Without its scripts the sample runs only `node --test`, which keeps the journeys quick.
  await people.admin.push("main", {
    ...(await sampleFiles("shop")),
    "package.json": '{ "type": "module" }',
    ".github/throughline.yml": `shortPathUpTo: ${shortPathUpTo}\nchecks:\n  test: node --test\n  mutants: 0\n${config}`,
    ...files,
  });
  if (hasApp) repo.jobs.set("throughline-checks.yml", checksJobOnce);

  const issue = (number) => issueNumbered(repo, number);
  const posts = (number) =>
    issue(number)
      .comments.filter(({ user }) => user === sandbox.hub.app.bot || user === sandbox.hub.actionsBot)
      .map(({ id, body }) => ({ id, body, ...readRecord(body) }));
  const readable = (text) =>
    text
      .replaceAll(sandbox.hub.url, "")
      .replace(/`[0-9a-f]{7}`/g, "`COMMIT`")
      .replace(/issuecomment-\d+/g, "issuecomment");

  const world = {
    ...github,
    ...people,
    repo,
    person,
    issue,
    posts,
    keys: (number) => posts(number).map(({ record }) => record.key),
    /** The text of the bot's comment with this key, or of its last. */
    said: (number, key) =>
      readable(posts(number).findLast(({ record }) => record.key === (key ?? record.key))?.text ?? ""),
    labels: (number) => issue(number).labels.map((label) => label.replace("throughline:", ":")),
    isOpen: (number) => issue(number).closedAt === null,
    check(number) {
      const run = repo.checkRuns.findLast(({ sha }) => sha === issue(number).pull.head.sha);
      return run && { state: run.conclusion ?? "pending", ...run.output };
    },
    status: (number) => repo.statuses.findLast(({ sha }) => sha === issue(number).pull.head.sha),
    reactions: (number, id) =>
      issue(number)
        .comments.find((comment) => comment.id === id)
        .reactions.map(({ content }) => content),
    file: (branch, path) => readFile(repo, branch, path),
    specPull: (goal) => repo.issues.findLast(({ pull }) => pull?.head.branch === `throughline/spec-${goal}`)?.number,
    tasks: (goal) => repo.issues.filter(({ parent }) => parent?.number === goal).map(({ number }) => number),

    async start(text) {
      const number = await people.reporter.openIssue(text);
      await people.admin.label(number, "throughline");
      return number;
    },
    async underContract(text) {
      const goal = await world.start(text);
      await people.admin.merge(world.specPull(goal));
      return goal;
    },
    async propose(body, changes, branch = `work-${repo.issues.length}`) {
      await people.implementer.push(branch, typeof changes === "string" ? await sampleFiles(changes) : changes);
      return people.implementer.openPull({ title: "A change", body, head: branch });
    },

    /** Runs a pass over some items, or all, as a late or repeated event would. Returns the requests made. */
    async pass(...numbers) {
      const from = sandbox.wire.exchanges.length;
      const repository = { id: repo.id, owner: "example", name: "shop" };
      for (const item of numbers.length > 0 ? numbers : repo.issues.map(({ number }) => number)) {
        await github.app.queue.add({ installation: repo.owner.id, repository, subject: { item } });
      }
      await settle();
      return sandbox.wire.exchanges.slice(from);
    },
    async sweep(lookBackMs = 3_600_000) {
      await github.app.queue.add({ installation: 0, subject: { lookBackMs } });
      await settle();
    },
    async expectSettled() {
      const calls = provider?.calls?.length;
      const writes = (await world.pass()).filter(({ isWrite }) => isWrite);
      expect(writes.map(({ method, route, body }) => ({ method, route, body }))).toEqual([]);
      expect(provider?.calls?.length).toBe(calls);
    },
  };
  return world;
}
