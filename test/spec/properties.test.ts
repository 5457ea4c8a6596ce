import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readConfig } from "../../src/config/read.ts";
import { KINDS, WEIGHTS } from "../../src/core/events.ts";
import { readRole } from "../../src/model/library.ts";
import { readContract } from "../../src/spec/contract-file.ts";
import { readPlan, writePlan } from "../../src/spec/plan-file.ts";
import { readSpec, writeSpec } from "../../src/spec/spec-file.ts";
import { readSpecFolder } from "../../src/spec/spec-folder.ts";
import { draftFrom } from "../../src/stages/planning/files.ts";
import { anySaving, RUNS, textFrom } from "../support/any-text.ts";
import { memoryRepo } from "../support/memory-repo.ts";

const stored = (name) => readFileSync(`test/fixtures/format-1/${name}`, "utf8");
const [SPEC, PLAN] = [readSpec(stored("spec.md")).value, readPlan(stored("plan.md")).value];
const PIECES = [
  "\n",
  "\n\n",
  " ",
  "## Goal",
  "- ",
  "**AC-9**",
  "AC-1",
  "(keep)",
  " (source)",
  "`",
  "*",
  "_",
  "__a__",
  "|",
  "<b>",
  "<!--",
  "\\",
  "#1",
  "@a",
  "[a](b)",
  "~~",
  "&amp;",
  "Proves: AC-2",
  "한",
];
const anyWords = textFrom(PIECES, 6).map((text) => `Row 1 ${text}`);

test("whatever words go into a spec and a plan, they change no id, kind or link, and the contract holds however it is saved", async () => {
  const anyCriterion = fc.record({
    text: anyWords,
    kind: fc.constantFrom(...KINDS),
    weight: fc.constantFrom(...WEIGHTS),
  });
  const property = fc.asyncProperty(anyCriterion, anyWords, anySaving, async (criterion, words, save) => {
    const criteria = [SPEC.criteria[0], { ...SPEC.criteria[1], ...criterion }];
    const tasks = PLAN.tasks.map((task) => ({ ...task, title: words, description: words, guidance: [words] }));
    const texts = {
      spec: writeSpec({ ...SPEC, title: words, goal: words, criteria, constraints: [words] }, true),
      plan: writePlan(words, { ...PLAN, analysis: { ...PLAN.analysis, must: [words] }, tasks }),
    };
    const { files } = draftFrom("specs/42-a", texts, { version: 1, usesModel: true });
    const { state, contract, plan } = await readSpecFolder(
      memoryRepo(Object.fromEntries(files.map(({ path, text }) => [path, save(text)]))),
      "specs/42-a",
    );
    expect(state).toBe("sealed");
    expect(contract.criteria).toMatchObject(criteria.map(({ text: _, ...rest }) => rest));
    expect(plan.tasks).toMatchObject(
      PLAN.tasks.map(({ id, proves, blockedBy, files }) => ({ id, proves, blockedBy, files })),
    );
  });
  await fc.assert(property, { ...RUNS, numRuns: 150 });
});

test.each([
  ["spec.md", readSpec],
  ["plan.md", readPlan],
  ["contract.md", readContract],
  ["throughline.yml", readConfig],
  ["AGENT.md", readRole],
])("any edit of %s gives a value or names a problem, the same however it is saved", (name, read) => {
  const text = stored(name);
  const property = fc.property(
    fc.nat(text.length),
    fc.nat(40),
    textFrom([...PIECES, ": ", "[", "&a ", "*a"], 4),
    anySaving,
    (at, cut, insert, save) => {
      const edited = text.slice(0, at) + insert + text.slice(at + cut);
      const { value, problems } = read(edited);
      expect(value !== undefined || problems.length > 0).toBe(true);
      expect(read(save(edited)).value).toEqual(value);
    },
  );
  fc.assert(property, { ...RUNS, numRuns: 150 });
});
