import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test, vi } from "vitest";
import { CLI, project, scratch } from "../support/project.ts";
import { BASE, CHANGE, config, HEAD, manifest, PROVED, testOf } from "../support/sum.ts";

/** Starts a process that holds the pipes, in a session of its own or not, and writes its number down. */
const starting = (file, detached) => ({
  "start.cjs": `const child = require("node:child_process").spawn("sleep", ["600"], { detached: ${detached}, stdio: "inherit" });
child.unref();
require("node:fs").writeFileSync(${JSON.stringify(file)}, String(child.pid));`,
});

async function expectEnded(file) {
  const state = async () =>
    (await execa("ps", ["-o", "state=", "-p", readFileSync(file, "utf8")], { reject: false })).stdout;
  await vi.waitFor(async () => expect((await state()).trim()).toMatch(/^Z?$/), 20_000);
}

test("a daemon that holds the pipes neither holds up the checks nor outlives them", async () => {
  const file = join(scratch().root, "pid");
  const { check } = await project({ ...BASE, ...starting(file, true), ...config("lint: node start.cjs") }, CHANGE);
  expect(await check()).toMatchObject(PROVED);
  // Only Linux lets one find a process that has left its group.
  if (process.platform !== "linux") process.kill(Number(readFileSync(file, "utf8")));
  await expectEnded(file);
});

test.each(["SIGHUP", "SIGKILL"])("after %s nothing is left running", async (signal) => {
  const temporary = scratch().root;
  const file = join(temporary, "pid");
  const { root } = await project({ ...BASE, ...starting(file, false), ...config("test: node start.cjs && sleep 600") });
  const running = execa("node", [CLI, "check", "--base", "main"], {
    cwd: root,
    env: { TMPDIR: temporary },
    reject: false,
  });
  await vi.waitFor(() => expect(existsSync(file)).toBe(true), 20_000);
  running.kill(signal);
  await running;
  await expectEnded(file);
});

test("a server that `pretest` starts serves each run that run's own code", async () => {
  const socket = JSON.stringify(join(scratch().root, "s"));
  const server = `import fs from "node:fs";\nimport net from "node:net";\nimport { sum } from "./src/sum.js";
fs.rmSync(${socket}, { force: true });\nnet.createServer((client) => client.end(String(sum(1, 2)))).listen(${socket}, () => fs.writeFileSync("up", ""));\n`;
  const asking = `${HEAD}import net from "node:net";\ntest("adds", async () => assert.equal(String(await net.connect(${socket}).toArray()), "3"));\n`;
  const pretest = "rm -f up; node server.js & until test -f up; do sleep 0.1; done";
  const { check } = await project(
    { ...BASE, "server.js": server, ...manifest({ pretest, test: "node --test" }) },
    { ...CHANGE, "test/new.test.js": asking },
  );
  expect(await check()).toMatchObject(PROVED);
});

test("a file that ends its process as it loads at the base is no failure of its tests", async () => {
  const { check } = await project(
    { ...BASE, "src/sum.js": "process.exit(1);\nexport const sum = 0;\n" },
    { ...CHANGE, ...testOf('test("adds", () => {});') },
  );
  expect((await check()).tests).toMatchObject({ redToGreen: [], unloadedBefore: ["adds"] });
});

test("a test that ends its process at the base fails, and the others in its file keep their own results", async () => {
  const tests = testOf('test("adds", () => assert.equal(sum(1, 2), 3));\ntest("is empty", () => {});');
  const { check } = await project(
    { ...BASE, "src/sum.js": "export const sum = () => process.exit(1);\n" },
    { ...CHANGE, ...tests },
  );
  expect((await check()).tests).toMatchObject({ redToGreen: ["adds"], unloadedBefore: [] });
});

test("a test that fails only because a crash made it run alone proves nothing", async () => {
  const tests =
    'let isEarly;\ntest("leads", () => { isEarly = true; });\ntest("crashes", () => sum(1, 2));\ntest("follows", () => assert.ok(isEarly));';
  const { check } = await project(
    { ...BASE, "src/sum.js": "export const sum = () => process.exit(1);\n" },
    { ...CHANGE, ...testOf(tests) },
  );
  expect((await check()).tests.redToGreen).toEqual(["crashes"]);
});
