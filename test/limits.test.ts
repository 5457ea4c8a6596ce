import { truncateSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { CLI, project, scratch } from "./support/project.ts";
import { underContract } from "./support/under-contract.ts";
import { createWorld, VAGUE_ISSUE } from "./support/world.ts";

const DEEP = 100_000;
const ARCHIVE_READER = new URL("../dist/evidence/archive.js", import.meta.url).href;

/** Runs Node with a small heap, and reports its peak memory and its processor time, which a busy machine leaves alone. */
async function capped(cwd, ...args) {
  const report =
    'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';
  const { stdout, stderr, exitCode } = await execa("node", ["--max-old-space-size=128", "--import", report, ...args], {
    cwd,
    reject: false,
  });
  const { maxRSS, userCPUTime } = JSON.parse(stderr.split("\n").at(-1));
  expect(maxRSS / 1024).toBeLessThan(300);
  expect(userCPUTime / 1e6).toBeLessThan(5);
  return { output: stdout + stderr, exitCode };
}

test.each([
  ["validate", "junit.xml", 300e6, "200 MB"],
  ["validate", "spec.md", 2e6, "1 MB"],
  ["validate", "throughline.yml", 2e6, "1 MB"],
  ["score", "issue.md", 1e9, "0.3 MB"],
])("%s refuses a %s of %i bytes", async (command, name, size, limit) => {
  const { root } = scratch({ [name]: "" });
  truncateSync(join(root, name), size);
  expect(await capped(root, CLI, command, name)).toEqual({
    exitCode: 2,
    output: expect.stringContaining(`over the limit of ${limit}`),
  });
});

test.each([
  [
    "junit.xml",
    '<testsuite name="a"><testcase name="b"/>'.repeat(DEEP) + "</testsuite>".repeat(DEEP),
    /nested more than 100 deep/,
  ],
  ["report.tap", `TAP version 14\n${" ".repeat(4 * DEEP)}ok 1\n1..1\n`, /nested more than 100 deep/],
  ["jest.json", `{"testResults":${"[".repeat(DEEP)}${"]".repeat(DEEP)}}`, /expected object/],
  ["throughline.yml", `checks: ${"[".repeat(DEEP)}${"]".repeat(DEEP)}`, /nested more than 100 deep/],
  [
    "throughline.yml",
    Array.from({ length: 30 }, (_, n) => `k${n}: &k${n} [${n > 0 ? `*k${n - 1}, *k${n - 1}` : 0}]`).join("\n"),
    /alias/,
  ],
  ["throughline.yml", "checks: &self\n  packages: [*self]", /refers to itself|alias/],
  ["spec.md", ["> ", "[", "*a "].map((mark) => mark.repeat(20_000)).join("a\n\n"), /needs a/],
  ["spec.md", "- a\n".repeat(DEEP), /over the limit of 200,000 characters/],
  ["spec.md", Array.from({ length: 400 }, (_, depth) => `${"  ".repeat(depth)}- a`).join("\n"), /needs a/],
])("%s that is longer or deeper than anybody writes is refused (%#)", async (name, text, reason) => {
  expect(await capped(scratch({ [name]: text }).root, CLI, "validate", name)).toEqual({
    exitCode: 1,
    output: expect.stringMatching(reason),
  });
});

test("evidence that lies about its unzipped size is refused at the limit", async () => {
  const archive = Buffer.from(zipSync({ "evidence.json": new Uint8Array(400e6) }, { level: 1 }));
  archive.writeUInt32LE(10, 22);
  archive.writeUInt32LE(10, archive.lastIndexOf("PK\x01\x02") + 24);
  const script = `import { readFileSync } from "node:fs"; import { readEvidenceArchive } from "${ARCHIVE_READER}";
    console.log(readEvidenceArchive(readFileSync("evidence.zip")).problems[0].message);`;
  const { root } = scratch({ "evidence.zip": archive, "read.mjs": strToU8(script) });
  expect((await capped(root, "read.mjs")).output).toContain("over the limit of 20 MB");
});

test("a thread past the limit stops the work and takes a green back, until it is shortened; strangers cannot fill it", async () => {
  const { world, closes } = await underContract();
  const pull = await world.propose(closes, "push-2");
  world.sandbox.webhooks.faultFor = () => "drop";
  const flood = ({ hasty }) => Array.from({ length: 35 }, () => hasty.comment(pull, "a".repeat(60_000)));
  flood(world.stranger);
  await world.expectSettled();

  const comments = flood(world.implementer);
  await world.pass(pull);
  expect([world.check(pull).state, world.said(pull, "notice")]).toEqual([
    "failure",
    expect.stringContaining("2,000,000 characters"),
  ]);
  for (const id of comments) world.admin.hasty.deleteComment(id);
  await world.pass(pull);
  expect(world.check(pull).state).toBe("success");
});

test("a config that is too large, or no UTF-8, is never taken for none", async () => {
  const world = await createWorld({ config: `# ${"a".repeat(1_100_000)}` });
  expect(world.said(await world.start(VAGUE_ISSUE))).toContain("throughline.yml: is over the limit of 1 MB");

  const { run } = await project({ ".github/throughline.yml": Buffer.from("\uFEFFbaseBranch: dev\n", "utf16le") });
  for (const command of [["check", "--base", "main"], ["init"], ["doctor"]]) {
    expect(await run(...command)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("Save it as UTF-8") });
  }
});

test("a delivery larger than any of GitHub's is dropped", async () => {
  const { app } = await createWorld();
  const headers = {
    "content-type": "application/json",
    "x-github-event": "issues",
    "x-github-delivery": "1",
    "x-hub-signature-256": "sha256=0",
  };
  await expect(fetch(app.webhookUrl, { method: "POST", headers, body: Buffer.alloc(40e6) })).rejects.toThrow();
  expect((await fetch(new URL("/healthz", app.webhookUrl))).status).toBe(200);
});
