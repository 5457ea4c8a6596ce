// What a release has left in users' repositories and threads must open in every later one. Never edit a sample.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { readConfig } from "../src/config/read.ts";
import { readEvidence } from "../src/evidence/evidence.ts";
import { ACTIONS_BOT } from "../src/github/client.ts";
import { taskRefOf } from "../src/github/sub-issues.ts";
import { openLocalThread } from "../src/hosts/local/local-thread.ts";
import { readLock } from "../src/hosts/setup/lock.ts";
import { ledgerIn } from "../src/model/ledger.ts";
import { readRole, readSkill } from "../src/model/library.ts";
import { recordedIssues } from "../src/reconcile/pull/facts.ts";
import { roundsIn } from "../src/spec/rounds.ts";
import { modeOf } from "../src/stages/conductor/dispatch.ts";
import { provingTestsIn } from "../src/stages/conductor/progress.ts";
import { isConcluded } from "../src/stages/interview/index.ts";
import { acceptancesIn } from "../src/stages/verdict/acceptance.ts";
import { unansweredCommands } from "../src/thread/commands.ts";
import { escalationsIn } from "../src/thread/escalations.ts";
import { readRecord } from "../src/thread/record.ts";
import { latestEvent, ownerOf, tokensSpent } from "../src/thread/thread.ts";

const FOLDER = "test/fixtures/format-1";
const stored = (name) => readFileSync(`${FOLDER}/${name}`, "utf8");

function threadOf(item) {
  const comments = JSON.parse(stored("comments.json"))[item];
  return {
    posts: comments.flatMap(({ id, body }) => (readRecord(body) ? [{ id, ...readRecord(body) }] : [])),
    remarks: comments
      .filter(({ body }) => !readRecord(body))
      .map(({ id, by, body }) => ({ id, author: by, body, role: "write" })),
  };
}

test("a goal's records", () => {
  const thread = threadOf("goal");
  const { input, answer } = thread.posts[0].record.events.find(({ type }) => type === "model");
  expect(ledgerIn({ thread, journal: [] }, 1).recall(input)).toEqual(answer);
  expect({
    owner: ownerOf(thread),
    questions: roundsIn(thread).flatMap(({ questions }) => questions.map(({ text }) => text)),
    isConcluded: isConcluded(thread),
    unanswered: unansweredCommands(thread),
    mode: modeOf(thread, []),
    tokens: tokensSpent(thread),
    provedBy: provingTestsIn(thread),
  }).toMatchInlineSnapshot(`
    {
      "isConcluded": true,
      "mode": "team",
      "owner": "writer",
      "provedBy": [
        {
          "file": "test/spreadsheet.test.js",
          "tag": "AC-1.1",
          "titles": [
            "AC-1.1 quotes a name with a comma",
          ],
        },
      ],
      "questions": [
        "What does an empty export hold?",
      ],
      "tokens": 9000,
      "unanswered": [],
    }
  `);
});

test("a pull request's records", () => {
  const thread = threadOf("pull");
  expect({
    bound: recordedIssues(thread),
    results: latestEvent(thread, "verdict").criteria.map(({ tag, result }) => `${tag} ${result}`),
    attempts: latestEvent(thread, "attempts").total,
    accepted: acceptancesIn(thread).map(({ target, by, reason }) => `${target}, ${by}: ${reason}`),
    escalations: escalationsIn(thread).map(({ cause, chosen }) => `${cause}: ${chosen}`),
    unanswered: unansweredCommands(thread),
  }).toMatchInlineSnapshot(`
    {
      "accepted": [
        "AC-1.2, writer: checked by hand",
      ],
      "attempts": 4,
      "bound": [
        1,
      ],
      "escalations": [
        "stuck: approach",
      ],
      "results": [
        "AC-1.1 proved",
        "AC-1.2 accepted",
      ],
      "unanswered": [],
    }
  `);
});

test("a task's record", async () => {
  const body = "<!-- throughline:1:task.42.T-2:q1ZKLUvNKylWsoqO1VFKzs8tSEwuSU1RsqqGSxjoKJXkZ6fmgZi1tQA= -->\nTask T-2";
  expect(await taskRefOf({ bot: ACTIONS_BOT }, { author: ACTIONS_BOT, body })).toEqual({ goal: 42, task: "T-2" });
});

test("the config, the evidence file and what `init` wrote", async () => {
  expect(readConfig(stored("throughline.yml"))).toMatchObject({
    value: parse(stored("throughline.yml")),
    problems: [],
  });
  expect(readEvidence(stored("evidence.json")).value).toMatchObject(JSON.parse(stored("evidence.json")));
  expect(await readLock({ read: async () => stored("init.lock") })).toMatchObject(JSON.parse(stored("init.lock")));
});

test("a role, a skill and a local interview", async () => {
  expect(readRole(stored("AGENT.md")).value).toMatchObject({
    name: "qa-engineer",
    tier: "standard",
    domain: ["testing", "reliability", "edge-cases"],
  });
  expect(readSkill(stored("SKILL.md")).value).toMatchObject({
    name: "explorer",
    tier: "frugal",
    body: expect.stringMatching(/^Given a spec/),
  });
  const { thread } = await openLocalThread(`${FOLDER}/issue.thread.json`);
  expect([roundsIn(thread).length, thread.remarks.map(({ body }) => body)]).toEqual([2, ["defaults"]]);
});
