import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { loadSkill, readSkill } from "../../src/model/skills.ts";

const SKILL = "---\nname: planner\nversion: 1\ndescription: Plans.\ntier: frugal\n---\n\nPlan well.\n\n---\n\nMore.\n";

test.each(readdirSync("skills"))("the shipped skill %s loads under its own name", async (name) => {
  expect((await loadSkill(name)).name).toBe(name);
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
