import { execa } from "execa";
import { git } from "../../src/sandbox/git.ts";
import { CLI, project } from "./project.ts";

const PERMISSIONS = { actions: "write", contents: "write", issues: "write", pull_requests: "write", statuses: "write" };

/** A clone whose `origin` is the world's repository, and the environment of its admin's terminal. */
export async function asUser({ sandbox, repo, admin }, more = {}) {
  const { root } = await project({ "README.md": "" });
  await git(root, ["remote", "add", "origin", `${sandbox.hub.url}/example/shop.git`]);
  const token = sandbox.tokens.issue({ actor: admin.user, owner: repo.owner, permissions: PERMISSIONS });
  const env = { GITHUB_API_URL: sandbox.hub.url, GITHUB_TOKEN: token, ...more };
  return { root, env, run: (...args) => execa("node", [CLI, ...args], { cwd: root, env, reject: false }) };
}
