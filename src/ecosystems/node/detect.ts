import type { Commands, Detected, Project } from "../ecosystem.ts";
import { isWithin } from "../folders.ts";
import { managerOf } from "./manager.ts";
import { hasScript, manifestIn, membersOf } from "./manifest.ts";

const SCRIPTS = {
  lint: ["lint"],
  build: ["build", "compile", "prepare"],
  test: ["test", "test:unit", "unit", "tests"],
} as const;

/** `prepare` builds a package that has no other build, unless it is there to set up the checkout. */
const INSTALLS_HOOKS = /husky|hook|patch-package|\bgit\b/;

const IN_EVERY_MEMBER: { readonly [agent: string]: string } = {
  pnpm: "pnpm --recursive run",
  yarn: "yarn workspaces run",
  "yarn@berry": "yarn workspaces foreach --all run",
};

/** A package's tests cover the packages below it. A workspace whose root has no script runs each member's. */
export async function detect(folders: readonly string[], project: Project): Promise<Detected[]> {
  const found: Detected[] = [];
  for (const path of folders) {
    if (found.some((parent) => parent.test && isWithin(parent.path, path))) continue;
    const [manifest, members, manager] = await Promise.all([
      manifestIn(project.repo, path),
      membersOf(path, project),
      managerOf(project.root, path),
    ]);
    const commandFor = (check: keyof Commands) => {
      const own = SCRIPTS[check].find(
        (name) =>
          hasScript(manifest, name) && !(name === "prepare" && INSTALLS_HOOKS.test(manifest.scripts[name] ?? "")),
      );
      if (own) return own === "test" && manager.name !== "bun" ? `${manager.name} test` : `${manager.name} run ${own}`;
      const isDelegated = members.some((member) => hasScript(member.manifest, check));
      return isDelegated
        ? `${IN_EVERY_MEMBER[manager.agent] ?? "npm --workspaces --if-present run"} ${check}`
        : undefined;
    };
    found.push({ path, lint: commandFor("lint"), build: commandFor("build"), test: commandFor("test") });
  }
  return found;
}
