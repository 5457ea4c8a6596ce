// Plays one goal, and stores the facts that a pass would start from at some of its moments. Run `npm run build` first.
import { mkdirSync, writeFileSync } from "node:fs";
import { WITH_AN_EXTRA } from "../../bench/simulation/journeys.js";
import { connect } from "../../dist/github/client.js";
import { snapshotOf } from "../../dist/github/snapshot.js";
import { runChecks, startLocalGitHub } from "../../dist/hosts/demo/local-github.js";
import { sampleFiles } from "../../dist/hosts/demo/sample.js";
import { observe } from "../../dist/reconcile/observe.js";
import { settingsOf } from "../../dist/reconcile/settings.js";
import { subjectOf } from "../../dist/reconcile/subject.js";
import { FOLDER, textOf } from "../support/facts.js";

const { sandbox, settle, close } = await startLocalGitHub(undefined);
const repo = await sandbox.createRepository("example", "shop");
const admin = sandbox.person(repo, "admin", "admin");
const { bot, id: appId, permissions } = sandbox.hub.app;
const token = sandbox.tokens.issue({ actor: bot, owner: repo.owner, permissions });

/** The App hears of `act` only once the item's facts are stored. */
async function record(name, number, act) {
  sandbox.webhooks.faultFor = () => "hold";
  await act();
  await settle();
  const access = { baseUrl: sandbox.hub.url, token: async () => token };
  const snapshot = snapshotOf(connect(access, { owner: "example", repo: "shop" }, { ...bot, appId }));
  const subject = await subjectOf(snapshot, await snapshot.item(number), await settingsOf(snapshot, {}), []);
  writeFileSync(new URL(`${name}.json`, FOLDER), await textOf(await observe(snapshot, subject)));
  sandbox.webhooks.faultFor = () => undefined;
  sandbox.webhooks.release();
  await settle();
}

mkdirSync(FOLDER, { recursive: true });
const { "src/orders.js": source } = await sampleFiles("shop");
await admin.push("main", {
  "src/orders.js": source,
  "package.json": '{ "type": "module" }',
  ".github/throughline.yml": "checks:\n  test: node --test\n  mutants: 0\n",
});
repo.jobs.set("throughline-checks.yml", (event) => runChecks(event, "throughline-checks.yml"));
await record("goal-labelled", 1, () => admin.openIssue(WITH_AN_EXTRA, ["throughline"]));
await record("spec-merged", 1, () => admin.merge(2));
await admin.push("work", await sampleFiles("push-1"));
await record("pull-opened", 5, () => admin.openPull({ title: "Quote names", body: "Closes #3", head: "work" }));
await record("pull-proved", 5, async () => admin.push("work", await sampleFiles("push-2")));
await record("task-delivered", 1, () => admin.merge(5));
await record("pull-merged", 5, () => {});
await close();
