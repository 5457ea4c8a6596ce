import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { LABEL } from "../src/core/labels.ts";
import { VERBS } from "../src/thread/verbs.ts";

const read = (path) => readFileSync(path, "utf8");
const missingFrom = (page, names) => names.filter((name) => !read(`docs/${page}.md`).includes(`\`${name}`));
const PAGES = readdirSync("docs").map((name) => `docs/${name}`);

test("the config page is what the schema makes", async () => {
  expect(read("docs/config.md").trim()).toBe((await execa("node", ["scripts/config-page.js"])).stdout);
});

test("every comment command and label is documented", () => {
  const commands = Object.keys(VERBS).map((verb) => `/tl ${verb}`);
  expect(missingFrom("commands", [...commands, ...Object.values(LABEL)])).toEqual([]);
});

test("every terminal command is documented", async () => {
  const { stdout } = await execa("node", ["dist/cli.js", "--help"]);
  const commands = [...stdout.matchAll(/^ {2}(?!help)([a-z]+) /gm)].map(([, name]) => `throughline ${name}`);
  expect(commands).toContain("throughline check");
  expect(missingFrom("cli", commands)).toEqual([]);
});

test("every skill, and every input and output of the Action, is documented", () => {
  const { inputs, outputs } = parse(read("action/action.yml"));
  expect(missingFrom("action", Object.keys({ ...inputs, ...outputs }))).toEqual([]);
  expect(missingFrom("models", readdirSync("skills"))).toEqual([]);
});

test("the README lists every page, and no link is broken", () => {
  expect(PAGES.filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
  const targets = ["README.md", ...PAGES].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!http|#)([^)#]+)/g)].map(([, target]) => join(dirname(page), target)),
  );
  expect(targets.filter((target) => !existsSync(target))).toEqual([]);
});
