import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_CONFIG } from "../../src/config/read.ts";
import { createPorts } from "../../src/model/ask.ts";
import { readContract } from "../../src/spec/contract-file.ts";
import { readCriteria } from "../../src/spec/criteria.ts";
import { readCriteriaFile } from "../../src/spec/criteria-file.ts";
import { readOutline } from "../../src/spec/outline.ts";
import { transcriptOf } from "../../src/stages/interview/transcript.ts";
import { draftSpecFolder } from "../../src/stages/planning/draft.ts";
import { quick } from "../../src/stages/quick/index.ts";
import { anySaving, RUNS } from "../support/any-text.ts";
import { memoryRepo } from "../support/memory-repo.ts";
import { SENSIBLE, scriptedModel } from "../support/scripted-model.js";

const WORDINGS = [
  (name) => `\`${name}(null)\` throws.`,
  (name) => `${name} sorts`,
  (name) => `A quick ${name} is fast`,
  (name) => `Does ${name} round up?`,
  (name) => `${name} => {a} != [b] && c < 2`,
  (name) => `No ${name} errors in the console`,
  (name) => `I see ${name} in the list`,
  (name) => `When ${name} is empty, it is skipped`,
  (name) => `It does not break ${name}, maybe`,
  (name) => `${name} は空の注文を返す`,
  (name) => `Nice to have: ${name} has a title`,
];
const each =
  (write, between = "\n") =>
  (items) =>
    items.map(write).join(between);
const FORMS = [
  ...["-", "*", "- [ ]", "- [x]", "•", "☐", "・"].map((bullet) => each((item) => `${bullet} ${item}`)),
  each((item, place) => `${place + 1}. ${item}`),
  each((item, place) => `${"abcd"[place]}) ${item}`),
  each((item, place) => `2.${place + 1}. ${item}`, "\n\n"),
  each((item) => `**${item}**`, "\n\n"),
  each((item, place) => `**Case ${"abcd"[place]}:** ${item}`, "\n\n"),
  each((item) => `- ~~It is something else entirely~~\n- ${item}`),
  each((item) => `- Given a shop\n- When it opens\n- Then ${item}`),
  each((item) => `#### Scenario: A case\n\n- **WHEN** it runs\n- **THEN** ${item}`, "\n\n"),
  (items) => `- For the export:\n${each((item) => `  - ${item}`)(items)}`,
  (items) => `| # | Criterion |\n|---|---|\n${each((item, place) => `| ${place + 1} | ${item} |`)(items)}`,
];
const HEADINGS = [
  "## Acceptance criteria",
  "**Done when**",
  "Definition of done:",
  "### Criterios de aceptación",
  "## 완료 조건",
];
const LABELS = ["**Edge cases**", "**The API**", "Also:", "#### Errors"];

const anyIssue = fc
  .record({
    heading: fc.constantFrom(...HEADINGS),
    gap: fc.constantFrom("\n", "\n\n"),
    groups: fc.array(
      fc.record({
        label: fc.constantFrom(...LABELS),
        form: fc.constantFrom(...FORMS),
        wordings: fc.array(fc.constantFrom(...WORDINGS), { minLength: 1, maxLength: 4 }),
      }),
      { minLength: 1, maxLength: 3 },
    ),
    tail: fc.constantFrom(
      "",
      "## Notes\n\n- Bystander",
      "**Out of scope**\n\n- Bystander",
      "### Help\n\n- [ ] I am willing to submit a PR, Bystander",
    ),
    save: anySaving,
  })
  .map(({ heading, gap, groups, tail, save }) => {
    const items = groups.map(({ wordings }, group) =>
      wordings.map((word, place) => word(`Part${"XYZ"[group]}${"abcd"[place]}`)),
    );
    const lists = groups.map(({ label, form }, group) => `${group === 0 ? heading : label}${gap}${form(items[group])}`);
    return { items: items.flat(), body: save(["We need this.", ...lists, tail].join("\n\n")) };
  });

const repo = memoryRepo({ "src/orders.js": "export function listOrders() {}\n" });
const thread = { posts: [], remarks: [] };
const portsWith = (provider) => createPorts({ provider, config: DEFAULT_CONFIG, repo });
const said = (body) => transcriptOf({ title: "Export", body, url: "" }, repo);

async function bySpec(body, provider) {
  const brief = { ...(await said(body)), workType: "user-value", assumptions: [], isCutShort: true };
  const { files, spec } = await draftSpecFolder(1, brief, thread, portsWith(provider));
  return { criteria: readContract(files[2].text).value.criteria, named: spec.leftOut };
}

/** It words a criterion of its own, leaves out the first listed one, and forgets the rest. */
const carelessModel = () =>
  scriptedModel({
    "product-manager": ({ listed: [{ id }] }) => ({
      ...SENSIBLE["product-manager"](),
      listed: [{ id, kind: "new", weight: "essential", leftOutBecause: "It was withdrawn." }],
      criteria: [{ text: "The export has a header.", kind: "new", weight: "essential", source: 0 }],
    }),
    planner: ({ spec }) => {
      const ids = spec.criteria.map(({ id }) => id);
      const plan = SENSIBLE.planner();
      return { ...plan, figureGround: ids, stories: [], closure: [{ ...plan.closure[0], proves: ids }] };
    },
  });

const PATHS = {
  "a spec by rules": (body) => bySpec(body, undefined),
  "a spec by a careless model": (body) => bySpec(body, carelessModel()),
  async "the short path"(body) {
    const facts = { state: { at: "requested", request: 1 }, thread, transcript: () => said(body) };
    const { markdown } = (await quick(facts, portsWith(undefined))).at(-1).text;
    return { criteria: readOutline(markdown, readCriteria).value, named: markdown.split("### Left out").slice(1) };
  },
  "a contract file"(body) {
    const { value, problems } = readCriteriaFile(body);
    return {
      criteria: value?.criteria ?? [],
      named: (value?.leftOut ?? problems).map((one) => one.text ?? one.message),
    };
  },
};

test.each(Object.keys(PATHS))(
  "in %s, each listed item reaches the contract word for word, or is named",
  async (path) => {
    let [listed, kept] = [0, 0];
    const property = fc.asyncProperty(anyIssue, async ({ items, body }) => {
      const { criteria, named } = await PATHS[path](body);
      const texts = criteria.map(({ text }) => text).join("\n");
      const missing = items.filter((item) => !texts.includes(item));
      expect(missing.filter((item) => !named.join().includes(/Part\w+/.exec(item)[0]))).toEqual([]);
      expect(texts).not.toMatch(/Bystander|something else/);
      listed += items.length;
      kept += items.length - missing.length;
    });
    await fc.assert(property, { ...RUNS, numRuns: 150, endOnFailure: true });
    // Naming everything would meet the property too.
    expect(kept / listed).toBeGreaterThan(path.includes("careless") ? 0.6 : 0.95);
  },
);
