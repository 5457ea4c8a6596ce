import { cpSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { execa } from "execa";
import { expect, test, vi } from "vitest";
import { parse } from "yaml";
import { freePort } from "../support/free-port.js";
import { scratch } from "../support/project.ts";
import { appEnvironment, serve } from "../support/serve.ts";
import { createWorld, ONE_TASK_ISSUE } from "../support/world.ts";

/** Carries out the Dockerfile's steps in a folder for each stage, with this machine's Node in place of the base image. */
async function replay() {
  const admitted = readFileSync(".dockerignore", "utf8").match(/(?<=^!).+/gm);
  const stages = new Map();
  let stage;
  for (const [, instruction, rest] of readFileSync("Dockerfile", "utf8").matchAll(/^([A-Z]+) (.*)$/gm)) {
    const words = rest.split(" ");
    if (instruction === "FROM") {
      stage = { root: scratch().root, env: {} };
      stages.set(words[2], stage);
    } else if (instruction === "WORKDIR") {
      stage.cwd = join(stage.root, rest);
      mkdirSync(stage.cwd);
    } else if (instruction === "COPY") {
      const from = words[0].startsWith("--from=") ? stages.get(words.shift().slice("--from=".length)).root : undefined;
      const target = words.pop();
      for (const source of words) {
        if (!from) expect(admitted).toContain(source);
        cpSync(join(from ?? ".", source), join(stage.cwd, target === "./" ? basename(source) : target), {
          recursive: true,
          verbatimSymlinks: true,
        });
      }
    } else if (instruction === "RUN")
      await execa(rest, {
        shell: true,
        cwd: stage.cwd,
        env: { ...stage.env, NODE_ENV: undefined, npm_config_prefer_offline: "true" },
      });
    else if (instruction === "ENV") Object.assign(stage.env, Object.fromEntries(words.map((pair) => pair.split("="))));
    else stage[instruction] = rest;
  }
  return stage;
}

test("the Dockerfile's steps make an App that serves a goal and passes its health check", {
  timeout: 300_000,
}, async () => {
  const image = await replay();
  expect([image.USER, existsSync(join(image.cwd, "node_modules/typescript"))]).toEqual(["node", false]);
  for (const folder of ["skills", "role-agents"]) expect(existsSync(join(image.cwd, folder))).toBe(true);

  const world = await createWorld({ hasApp: false });
  const env = { ...image.env, ...appEnvironment(world.sandbox), HOST: "127.0.0.1", PORT: String(await freePort()) };
  const [probe, ...args] = JSON.parse(image.HEALTHCHECK.split("CMD ")[1]);
  const health = async () => (await execa(probe, args, { env, reject: false })).exitCode;
  expect(await health()).toBe(1);
  world.sandbox.webhooks.urls = [await serve(env, { cwd: image.cwd, command: JSON.parse(image.CMD) }).listening];
  expect(await health()).toBe(0);

  const goal = await world.start(ONE_TASK_ISSUE);
  await vi.waitFor(() => expect(world.check(world.specPull(goal))?.state).toBe("success"), 30_000);
  expect(parse(readFileSync("compose.yaml", "utf8")).services.app).toMatchObject({
    build: ".",
    environment: { REDIS_URL: "redis://redis:6379" },
  });
});
