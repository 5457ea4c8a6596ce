import { join } from "node:path";
import { type Agent, detect } from "package-manager-detector";

export type Manager = { readonly name: string; readonly agent: Agent };

export const LOCK_FILES = ["pnpm-lock.yaml", "yarn.lock", "package-lock.json", "npm-shrinkwrap.json", "bun.lock"];

export async function managerOf(root: string, folder: string): Promise<Manager> {
  const strategies = ["lockfile", "packageManager-field", "devEngines-field", "install-metadata"] as const;
  const found = await detect({ cwd: join(root, folder), stopDir: root, strategies: [...strategies] });
  return found ?? { name: "npm", agent: "npm" };
}
