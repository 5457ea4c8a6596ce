import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_CONFIG } from "../../src/config/read.ts";
import { createPorts } from "../../src/model/ask.ts";
import { readSpecFolder } from "../../src/spec/spec-folder.ts";
import { amend } from "../../src/stages/planning/amend.ts";
import { memoryRepo } from "../support/memory-repo.ts";
import { memoryThread } from "../support/memory-thread.ts";
import { APPLIED, scriptedModel } from "../support/scripted-model.js";

const FOLDER = "specs/42-export";
const FILES = Object.fromEntries(
  ["spec", "plan", "contract"].map((name) => [
    `${FOLDER}/${name}.md`,
    readFileSync(`test/fixtures/format-1/${name}.md`, "utf8"),
  ]),
);

test("whatever a model answers, an amendment keeps the goal and the ontology, and is only ever a pull request", async () => {
  const repo = memoryRepo(FILES);
  const inForce = await readSpecFolder(repo, FOLDER);
  const lines = [
    ...inForce.spec.ontology.map((text) => ({ list: "ontology", text })),
    { list: "must", text: "keep the order of the columns" },
  ];
  const revisions = fc.record({
    goal: fc.constantFrom("", "", "Something easier."),
    removeIds: fc.subarray(["AC-2", "T-2"]),
    removeLines: fc.subarray(lines),
    addLines: fc.subarray([{ list: "ontology", text: "Refund: undoes an order" }]),
  });
  let proposals = 0;
  await fc.assert(
    fc.asyncProperty(revisions, async (revision) => {
      const reviser = () => ({ ...APPLIED, ...revision });
      const ports = createPorts({ provider: scriptedModel({ reviser }), config: DEFAULT_CONFIG, repo });
      const facts = {
        owner: "owner",
        thread: memoryThread().thread,
        inForce,
        requests: [{ id: 1, url: "", text: "Do." }],
      };
      const wanted = await amend(facts, ports).catch((error) => (error.escalation ? [] : Promise.reject(error)));
      const [pull, ...others] = wanted.filter(({ kind }) => kind !== "comment");
      if (!pull) return;
      proposals += 1;
      const amended = await readSpecFolder(
        memoryRepo(Object.fromEntries(pull.files.map(({ path, text }) => [path, text]))),
        FOLDER,
      );
      expect([pull.kind, pull.branch, others]).toEqual(["pull-request", "throughline/amend-42", []]);
      expect(amended).toMatchObject({ state: "sealed", contract: { version: 2, goal: inForce.contract.goal } });
      expect(amended.spec.ontology).toEqual(expect.arrayContaining(inForce.spec.ontology));
      expect(pull.body.markdown.includes("AC-2 is removed")).toBe(revision.removeIds.includes("AC-2"));
    }),
    { seed: 6, numRuns: 80 },
  );
  expect(proposals).toBeGreaterThan(10);
});
