import { describe, expect, test } from "vitest";
import { readCriteriaFile } from "../../src/spec/criteria-file.ts";

const criteriaIn = (text) => readCriteriaFile(text).value?.criteria ?? [];
const read = (text) => criteriaIn(text).map((criterion) => criterion.text);
const withIds = (text) => criteriaIn(text).map(({ id, text }) => `${id} ${text}`);
const leftOut = (text) => readCriteriaFile(text).value.leftOut.map(({ text, reason }) => `${text} (${reason})`);
const under = (body) => `Intro\n\n## Acceptance criteria\n\n${body}`;
const [A, B] = ["`trim(null)` throws.", "`trim` drops a tab."];

test.each([
  "## Acceptance criteria",
  "### ✅ Acceptance Criteria (draft):",
  "**Acceptance criteria**\n",
  "**Acceptance criteria:**",
  "Acceptance criteria",
  "3. Definition of done",
  "This is done when:",
  "AC:",
  "<h3>Success criteria</h3>\n",
  "## Critères d'acceptation",
  "## Akzeptanzkriterien",
  "## 受け入れ条件 / Acceptance",
  "## 验收标准",
  "## Requirements",
  "### Expected behaviour",
])("a list under %j is read, and the notes below it are not", (heading) => {
  expect(read(`Intro\n\n${heading}\n- ${A}\n- [x] ${B}\n\n## Notes\n- It should be simple`)).toEqual([A, B]);
});

test.each([
  ["typed bullets", `• ${A}\n• ${B}`],
  ["letters", `a) ${A}\nb) ${B}`],
  ["dotted numbers", `1.1. ${A}\n\n1.2. ${B}`],
  ["typed boxes", `☐ ${A}\n[] ${B}`],
  ["bullets with no space", `-${A}\n-${B}`],
  ["paragraphs", `${A}\n\n${B}`],
  ["bold paragraphs", `**${A}**\n\n**${B}**`],
  ["a table", `| # | Criterion | Done |\n|-|-|-|\n| 1 | ${A} | ✅ |\n| 2 | ${B} | |`],
  ["an HTML list", "<ul><li><code>trim(null)</code> throws.</li>\n<li><code>trim</code> drops a tab.</li></ul>"],
  ["a list that is indented too far", `    - ${A}\n    - ${B}`],
  ["a second label", `- ${A}\n\n**Edge cases**\n\n- ${B}`],
  ["a label with no blank line above it", `- ${A}\n**Edge cases**\n- ${B}\n**Out of scope**\n- Spaces`],
  ["a second heading", `- ${A}\n\n## Edge cases\n\n- ${B}\n\n## Design\n\n- A loop`],
  ["lines with ids", `AC1: ${A.slice(0, -1)}.\nAC2: ${B}\n\nNOTES\nIt is simple`],
  ["placeholders", `- ${A}\n- TBD\n- [ ]\n- ${B}`],
])("%s", (_, body) => {
  expect(read(under(body))).toEqual([A, B]);
});

test("no item is dropped for its length, its symbols or its words", () => {
  const items = [
    "Sorts",
    "`[]` → `''`",
    "a <= b && !c",
    "A quick sort is used",
    "Is it fast?",
    "No errors in the console",
  ];
  expect(read(under(items.map((item) => `- ${item}`).join("\n")))).toEqual(items);
});

test.each([
  [
    "- `trim` drops:\n  - a leading tab\n  - a trailing space",
    ["`trim` drops: a leading tab", "`trim` drops: a trailing space"],
  ],
  ["- The columns are:\n  - id\n  - total", ["The columns are: id; total"]],
  ["- A guest sees the list.\n  - It has no prices", ["A guest sees the list. It has no prices"]],
  [
    "- It does one of these:\n  - throws an error\n  - skips the row",
    ["It does one of these: throws an error; skips the row"],
  ],
  ["All of the following must hold:\n- It sorts", ["It sorts"]],
  ["The following orders are refused:\n- empty ones", ["The following orders are refused: empty ones"]],
  ["**Admins**\n- can delete\n\n**Guests**\n- cannot", ["Admins: can delete", "Guests: cannot"]],
  ["- It prints:\n\n```\nok\n```", ["It prints: `ok`"]],
  ["| Input | Result |\n|-|-|\n| `1` | one |", ["Input: `1`; Result: one"]],
])("cases keep the words above them: %j", (body, expected) => {
  expect(read(under(body))).toEqual(expected);
});

test.each([
  [
    "- Given a loan\n- And a card\n- When it is late\n- Then it costs 5",
    ["Given a loan, And a card, When it is late, Then it costs 5"],
  ],
  ["**Given** a loan\n**When** it is late\n**Then** it costs 5", ["Given a loan, When it is late, Then it costs 5"]],
  ["- Angenommen x\n- Wenn y\n- Dann z", ["Angenommen x, Wenn y, Dann z"]],
  ["- Given a\n- When b\n- Then c\n- When d\n- Then e", ["Given a, When b, Then c", "Given a, When d, Then e"]],
  ["- When empty, it is 0\n- When null, it throws", ["When empty, it is 0", "When null, it throws"]],
  [
    "```gherkin\nScenario: Late\n  When b\n  Then c\nScenario: Lost\n  When d\n  Then e\n```",
    ["Scenario: Late: When b, Then c", "Scenario: Lost: When d, Then e"],
  ],
])("a scenario is one criterion: %j", (body, expected) => {
  expect(read(under(body))).toEqual(expected);
});

describe("ids", () => {
  test("a struck-out item keeps its number, and its note is named", () => {
    const text = under(
      "- One\n- ~~It adds 9 abroad~~ moved to #12\n- ~~It rounds up~~\n- ~~It is 5 at home~~ It is 4 at home",
    );
    expect([withIds(text), leftOut(text)]).toEqual([
      ["AC-1 One", "AC-4 It is 4 at home"],
      ["moved to #12 (it follows words that are struck out)"],
    ]);
  });

  test("stated ones are kept in any form, with their kinds, and an item with none gets the next", () => {
    const text = under(
      "**AC-4** (keep, essential) Four.\n\n### AC7: Seven\n\nIt holds.\n\n### More\n\n- Nice to have: other",
    );
    expect(criteriaIn(text)).toEqual([
      { id: "AC-4", text: "Four.", kind: "keep", weight: "essential" },
      { id: "AC-7", text: "Seven: It holds.", kind: "new", weight: "essential" },
      { id: "AC-8", text: "Nice to have: other", kind: "new", weight: "supplementary" },
    ]);
  });

  test.each([
    [under("- AC-1 One\n- AC-1 Two"), /AC-1 is used twice/],
    [under("- AC-1 (kept, essential) One"), /"kept" is neither/],
    ["# Title\n\n- a step", /lists no criteria/],
  ])("%j is refused", (text, cause) => {
    expect(readCriteriaFile(text)).toMatchObject({
      value: undefined,
      problems: [{ message: expect.stringMatching(cause) }],
    });
  });
});

test.each([
  "### Contribution\n\n- [ ] I am willing to submit a PR",
  "- [x] I have searched the issues\n- [ ] I've read the guide",
  "### Checks\n\n- [x] The example is complete\n- [x] It is new",
  "## Out of scope for now\n\n- [ ] It should refund",
  "## Steps to reproduce\n\n- Given a loan\n- When it is late\n- Then it crashes",
  "### Expected\n\nOne of these:\n\n- It throws\n- It skips",
  "### Expected vs actual\n\n- It shows double brackets",
])("%j lists none", (text) => {
  expect(read(text)).toEqual([]);
});

test("with no heading, boxes are the criteria, and so is a list of demands", () => {
  expect(read("- [ ] I have searched\n- [ ] No errors are logged\n- [ ] I can log in")).toEqual([
    "No errors are logged",
    "I can log in",
  ]);
  expect(read("`trim` should:\n- drop tabs")).toEqual(["`trim` should: drop tabs"]);
  expect(read("## To reproduce\n\nRun it.\n\n**Expected**\n\n- It ends")).toEqual(["It ends"]);
});

test("words that only look like markup, asides or a form's own are kept", () => {
  const items = ["Retries wait 1~2 s and then 4~8 s", 'The label is "Phone (optional)"', "I see what I searched for"];
  expect(criteriaIn(under(items.map((item) => `- [ ] ${item}`).join("\n")))).toMatchObject(
    items.map((text) => ({ text, weight: "essential" })),
  );
  expect(read(`**Acceptance criteria**\n- ${A}\nOut of scope: Excel\n\n**Audit log**\n- is written`)).toEqual([
    A,
    "Audit log: is written",
  ]);
  expect(read(under("| Action | Owner |\n|-|-|\n| Delete | may |"))).toEqual(["Action: Delete; Owner: may"]);
  expect(read("### User story\n\n- [ ] It has a header")).toEqual(["It has a header"]);
  expect(leftOut(under(`- ${A}\n\n## Permissions\n\n- Guests get a 403`))).toEqual([
    "Permissions: Guests get a 403 (it stands under a heading of its own, after the criteria)",
  ]);
});

test("what is like a criterion and is not taken is named", () => {
  expect(
    leftOut(`## Tasks\n\n- [ ] Add a loop\n\n${under(`- ${A}\n\nAlso mind the BOM.\n\n**Notes**\n- are saved`)}`),
  ).toEqual([
    "Add a loop (it is not among the acceptance criteria)",
    "Also mind the BOM. (it stands beside the list, and not in it)",
    "are saved (it stands under “Notes”)",
  ]);
});

describe("other tools' specs keep their own ids", () => {
  test("spec-kit", () => {
    const text = `# Feature Specification: Loans
### User Story 2 - Renew (Priority: P2)
**Why this priority**: People should not have to queue.

**Acceptance Scenarios**:

1. **Given** a loan, **When** it is renewed, **Then** it lasts 14 days.
2. **Given** a late loan, **When** it is renewed, **Then** that is refused.
## Requirements
- **FR-001**: The library MUST renew loans
## Success Criteria
- **SC-001**: Queues halve`;
    expect([read(text), leftOut(text).length]).toEqual([
      [
        "US2.1: Given a loan, When it is renewed, Then it lasts 14 days.",
        "US2.2: Given a late loan, When it is renewed, Then that is refused.",
      ],
      2,
    ]);
  });

  test("Kiro", () => {
    const requirement = (number) =>
      `### 要件 ${number}\n\n**User Story:** As a reader, I want it.\n\n#### 受け入れ基準\n\n1. WHEN ${number} THEN it SHALL hold\n`;
    expect(withIds(requirement(1) + requirement(3))).toEqual([
      "AC-1 1.1: WHEN 1 THEN it SHALL hold",
      "AC-2 3.1: WHEN 3 THEN it SHALL hold",
    ]);
  });

  test("OpenSpec", () => {
    const requirement = (name) =>
      `### Requirement: ${name}\nIt SHALL work.\n\n#### Scenario: Late\n- **WHEN** it is late\n- **THEN** it costs 5\n`;
    expect(
      read(`## ADDED Requirements\n${requirement("Fines")}\n## REMOVED Requirements\n${requirement("Bans")}`),
    ).toEqual(["Fines / Late: WHEN it is late, THEN it costs 5"]);
  });
});
