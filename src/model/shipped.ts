import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { glob } from "tinyglobby";

const ROOT = new URL("../../", import.meta.url);

let files: Promise<{ readonly [path: string]: string }> | undefined;

/** The skills and roles that come with Throughline. The Action's bundle holds them in place of this module. */
export function shippedFiles(): NonNullable<typeof files> {
  files ??= glob(["skills/*/SKILL.md", "role-agents/*/AGENT.md"], { cwd: fileURLToPath(ROOT) }).then(async (paths) =>
    Object.fromEntries(
      await Promise.all(paths.sort().map(async (path) => [path, await readFile(new URL(path, ROOT), "utf8")])),
    ),
  );
  return files;
}
