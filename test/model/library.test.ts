import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { libraryOf, readRole, readSkill } from "../../src/model/library.ts";
import { memoryRepo } from "../support/memory-repo.ts";

const SKILL = "---\nname: planner\nversion: 1\ndescription: Plans.\ntier: frugal\n---\n\nPlan well.\n\n---\n\nMore.\n";

test.each(readdirSync("skills"))("the shipped skill %s loads under its own name", async (name) => {
  expect((await libraryOf(memoryRepo({})).skill(name)).name).toBe(name);
});

test("a skill saved on Windows reads the same", () => {
  expect(readSkill(`\uFEFF${SKILL.replaceAll("\n", "\r\n")}`).value).toEqual({
    name: "planner",
    version: "1",
    description: "Plans.",
    tier: "frugal",
    body: "Plan well.\n\n---\n\nMore.",
  });
});

test.each([
  ["---js\n{ name: process.exit(1) }\n---\nx", 1, /must be YAML/],
  [SKILL.replace("frugal", "huge"), 5, /^tier/],
  [`Intro\n${SKILL}`, 1, /must open with/],
])("%j is refused", (text, line, cause) => {
  expect(readSkill(text)).toEqual({ value: undefined, problems: [{ line, message: expect.stringMatching(cause) }] });
});

const ROLE =
  "---\nname: dba\ntier: Frugal\npipeline: planning\nrole: true\ndomain: SQL, indexes\ndescription: Knows tables.\n---\nMind the locks.\n";

test("eight roles ship, and a repository adds to them or replaces them by name", async () => {
  const own = {
    ".github/throughline/role-agents/dba/AGENT.md": ROLE,
    ".github/throughline/role-agents/designer/AGENT.md": ROLE.replace("dba", "designer"),
  };
  const roles = await libraryOf(memoryRepo(own)).roles();
  expect(roles.map(({ name }) => name)).toEqual([
    "architect",
    "backend-developer",
    "designer",
    "devops-engineer",
    "frontend-developer",
    "product-planner",
    "qa-engineer",
    "researcher",
    "dba",
  ]);
  expect(roles[2]).toMatchObject({ tier: "frugal", domain: ["sql", "indexes"], body: "Mind the locks." });
});

test("an override that cannot be read is an error, and is not skipped", async () => {
  const library = libraryOf(memoryRepo({ ".github/throughline/skills/explorer/SKILL.md": SKILL }));
  await expect(library.skill("explorer")).rejects.toThrow(/skills\/explorer\/SKILL.md: its name must be its folder's/);
  expect(readRole(ROLE.replace("dba", "../x")).problems).toEqual([{ line: 2, message: "name: must be in kebab-case" }]);
});
