import { once } from "node:events";
import { execa } from "execa";
import { onTestFinished, vi } from "vitest";
import { git } from "../../src/sandbox/git.ts";
import { CLI, project } from "./project.ts";

/** Runs `throughline sandbox` on a repository until the test ends, and resolves to the address that it prints. */
export async function sandboxPage(root) {
  const child = execa("node", [CLI, "sandbox", root]);
  onTestFinished(async () => {
    child.kill("SIGINT");
    await child;
  });
  const [output] = await Promise.race([once(child.stdout, "data"), child]);
  return /http:\S+/.exec(output)[0];
}

/** The page's forms without a browser, on a copy of `files`. Every post waits for the bot to settle. */
export async function sandboxClient(files = { "README.md": "Hello\n" }) {
  const { root, write } = await project(files);
  const url = await sandboxPage(root);
  const read = async (path = "") => (await fetch(url + path)).text();
  const idle = () => vi.waitUntil(async () => (await read("version")).endsWith("false"), { timeout: 60_000 });

  return {
    url,
    read,
    idle,
    async post(path, fields = {}) {
      const response = await fetch(url + path, {
        method: "POST",
        headers: { origin: new URL(url).origin },
        body: new URLSearchParams(fields),
        redirect: "manual",
      });
      const page = await response.text();
      await idle();
      return { status: response.status, page };
    },
    /** Commits to a branch of the user's own repository, which is made anew from `from`. */
    async commit(branch, changes, from = "main") {
      await git(root, ["checkout", "--quiet", "-B", branch, from]);
      write(changes);
      await git(root, ["add", "."]);
      await git(root, ["commit", "--quiet", "-m", `Work on ${branch}`]);
    },
  };
}
