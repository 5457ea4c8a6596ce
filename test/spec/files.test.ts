import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { tagsIn } from "../../src/core/tags.ts";
import { contractFor, hashSources, writeContract } from "../../src/spec/contract-file.ts";
import { folderFor } from "../../src/spec/names.ts";
import { readPlan, writePlan } from "../../src/spec/plan-file.ts";
import { readSpec, writeSpec } from "../../src/spec/spec-file.ts";
import { readSpecFolder } from "../../src/spec/spec-folder.ts";
import { memoryRepo } from "../support/memory-repo.ts";

const FOLDER = "specs/42-export";
const stored = (name) => readFileSync(new URL(`../fixtures/format-1/${name}`, import.meta.url), "utf8");
const FILES = { spec: stored("spec.md"), plan: stored("plan.md"), contract: stored("contract.md") };

function agreementOf(edits = {}, base = undefined) {
  const files = Object.entries({ ...FILES, ...edits }).map(([name, text]) => [`${FOLDER}/${name}.md`, text]);
  return readSpecFolder(memoryRepo(Object.fromEntries(files)), FOLDER, base);
}

test("files of format 1 open whole, and are written back as they were", async () => {
  const { state, spec, plan, contract } = await agreementOf();
  expect(state).toBe("sealed");
  expect(spec.criteria[1]).toEqual({
    id: "AC-2",
    kind: "keep",
    weight: "supplementary",
    text: "A name such as <b>A|B</b> is written as it is.",
    source: "https://github.com/example/shop/issues/42#issuecomment-7",
  });
  expect(writeSpec(spec, true)).toBe(FILES.spec.replace("## Ontology", "## Terms used"));
  expect(writePlan(spec.title, plan)).toBe(FILES.plan);
  expect(writeContract(contractFor(spec, plan, { ...contract, sources: hashSources(FILES.spec, FILES.plan) }))).toBe(
    FILES.contract,
  );
});

test.each([
  ["a BOM and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["* bullets", (text) => text.replace(/^- /gm, "* ")],
  ["ticked boxes", (text) => text.replace(/^- (?=\*\*AC)/gm, "- [x] ")],
  ["numbered criteria", (text) => text.replace(/^- (?=\*\*AC)/gm, "1. ")],
  ["wrapped lines", (text) => text.replace(/^(- \*\*AC.{30}\S*) /gm, "$1\n  ")],
  ["no-break and trailing spaces", (text) => text.replaceAll(": ", ":\u00A0").replaceAll("\n", " \n")],
])("files saved with %s read as clean ones", async (_, save) => {
  const saved = await agreementOf({ spec: save(FILES.spec), plan: save(FILES.plan), contract: save(FILES.contract) });
  expect(saved).toEqual({ ...(await agreementOf()), texts: saved.texts });
});

test("headings of one's own, in any language, change no criterion", () => {
  const edited = FILES.spec
    .replace("- **AC-2**", "\n### 補足\n\n- **AC-2**")
    .replace("## In scope", "## 背景\n\n- 説明\n\n## IN SCOPE:");
  expect(readSpec(edited)).toEqual(readSpec(FILES.spec));
});

test.each([
  ["spec", FILES.spec.replace("one row", "two rows")],
  ["plan", FILES.plan.replace("Hours: 2", "Hours: 3")],
  ["contract", FILES.contract.replace("(new, essential", "(keep, essential")],
  ["contract", undefined],
])("an edit of the %s breaks the seal", async (name, text) => {
  expect((await agreementOf({ [name]: text })).state).toBe("unsealed");
});

test.each([
  ["spec", "**AC-2** ", "", /line \d+: this criterion needs an unused id/],
  ["spec", "**AC-2**", "**AC-1**", /AC-1 is used twice/],
  ["spec", "(keep, ", "(kept, ", /"kept" is neither/],
  ["spec", "- **AC-2**", "\n**AC-2**", /must be a list item/],
  ["spec", "gives one row for each order", "is fast", /AC-1 says "fast"/],
  ["spec", "## Goal", "<<<<<<< HEAD\n## Goal", /merge conflict/],
  ["spec", "format 1", "format 2", /needs a newer Throughline/],
  ["spec", "Issue: 42", "Issue: 43", /about issue 43/],
  ["plan", "- Proves: AC-2\n", "", /AC-2 needs exactly one task/],
  ["plan", "Proves: AC-2", "Proves: the rest", /Proves must list ids/],
  ["plan", "- Proves: AC-1\n", "- Proves: AC-1\n- Blocked by: T-2\n", /T-1, T-2 can never start/],
  ["plan", "- Verify: Run the tests.\n", "", /T-1 has no way to verify/],
  ["plan", "Hours: 2", "Hours: 9", /split it/],
  ["plan", " (new)", "", /`src\/csv.js` does not exist/],
])("a faulty %s is explained (%j → %j)", async (name, from, to, cause) => {
  const { state, problems } = await agreementOf(
    { [name]: FILES[name].replace(from, to) },
    memoryRepo({ "src/orders.js": "" }),
  );
  expect([state, problems.join("\n")]).toEqual(["invalid", expect.stringMatching(cause)]);
});

test("a note that a person adds to a task is kept", () => {
  const { value } = readPlan(FILES.plan.replace("- Proves: AC-1", "- Mind the BOM.\n- Proves: AC-1"));
  expect(value.tasks[0].guidance).toEqual(["Mind the BOM."]);
});

test("a heading may go on after its section's name, and what is no list item among the criteria is named", () => {
  const edited = FILES.spec
    .replace("## Out of scope", "## Out of scope for now")
    .replace("## In scope", "| Criterion |\n|---|\n| It sorts |\n\n## In scope");
  expect(readSpec(edited).value).toEqual({
    ...readSpec(FILES.spec).value,
    leftOut: ["“It sorts”: in this file a criterion is a list item with an id."],
  });
});

test.each([
  ["AC-42.1 quotes", ["AC-42.1"]],
  ["test_ac_42_1_quotes", ["AC-42.1"]],
  ["TestAC42_1", ["AC-42.1"]],
  ["TestFreeAtFiftyAC42_1", ["AC-42.1"]],
  ["ac42_1FreeAtFifty", ["AC-42.1"]],
  ["parsesURLAc42_1Again", ["AC-42.1"]],
  ["TestHMAC42_1 and zodiac42", []],
  ["[AC-42.10, AC-3]", ["AC-42.10", "AC-3"]],
  ["hmac_42_1 on a MAC-1", []],
])("%j has the tags %j", (name, tags) => {
  expect(tagsIn(name)).toEqual(tags);
});

test.each([
  ["../../.github/workflows/x", "specs/7-github-workflows-x"],
  ["주문 내보내기", "specs/7-주문-내보내기"],
  ["???", "specs/7-goal"],
])("the title %j gets the folder %j", (title, folder) => {
  expect(folderFor(7, title)).toBe(folder);
});

test.each(["## Must not (agreed in May)", "## Must not 禁止事項", "## 3. Must not: ever"])(
  "%j still heads its section",
  (heading) => {
    expect(readPlan(FILES.plan.replace("## Must not", heading)).value).toEqual(readPlan(FILES.plan).value);
  },
);

test.each(["Goal", "Goal: faster export", "Acceptance criteria: show them"])(
  "the title %j heads no section",
  (title) => {
    const spec = { ...readSpec(FILES.spec).value, title };
    expect(readSpec(writeSpec(spec, true)).value).toEqual(spec);
  },
);
