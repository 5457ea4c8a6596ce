import { expect, test } from "vitest";
import { readTasksFile } from "../../src/spec/tasks-file.ts";

const lines = (count, write) => Array.from({ length: count }, (_, index) => write(index + 1)).join("\n");

test("Kiro's tasks keep their steps, also where these stand level with them", () => {
  const text =
    "- [x] 1. Set up\n  - Add a folder\n- [ ] 2. Charge\n- [x] 2.1 Add `fee`\n  - _Requirements: 1.1_\n- [ ]* 2.2 Test it";
  expect(readTasksFile(text)).toMatchObject([
    { title: "1 Set up", steps: ["Add a folder"], isDone: true },
    { title: "2 Charge", steps: ["2.1 Add `fee`: Requirements: 1.1", "* 2.2 Test it"], isDone: false },
  ]);
});

test("many one-line steps make a task of each phase, and a closing checklist makes none", () => {
  const steps = lines(4, (number) => `- [ ] T00${number} Do it`);
  const text = `# Tasks\n## Phase 1: Setup\n${steps}\n## Phase 2: Fees\n### Tests\n${steps}\n### Code\n${steps}\n## Checklist\n- [ ] All is covered`;
  expect(readTasksFile(text).map(({ title, steps }) => [title, steps.length])).toEqual([
    ["Phase 1: Setup", 4],
    ["Phase 2: Fees", 8],
  ]);
});

test("a few one-line tasks stay as they are", () => {
  const text = "## 1. Code\n- [ ] 1.1 Add `fee`\n- [ ] ~~1.2 Add a tax to it~~\n## 2. Docs\n- [ ] 2.1 Say so";
  expect(readTasksFile(text).map(({ title }) => title)).toEqual(["1.1 Add `fee`", "2.1 Say so"]);
});
