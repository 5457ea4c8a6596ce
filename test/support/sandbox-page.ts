import { once } from "node:events";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { CLI } from "./project.ts";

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
