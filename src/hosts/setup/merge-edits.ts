import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { git } from "../../runner/git.ts";

/** Applies to the user's file what has changed between two versions of ours. Resolves to nothing if they collide. */
export async function mergeEdits(texts: { theirs: string; old: string; fresh: string }): Promise<string | undefined> {
  if (texts.old === texts.fresh) return texts.theirs;
  const folder = await mkdtemp(join(tmpdir(), "throughline-"));
  try {
    for (const [name, text] of Object.entries(texts))
      await writeFile(join(folder, name), text.replaceAll("\r\n", "\n"));
    const merged = await git(folder, "merge-file", "--stdout", "theirs", "old", "fresh").catch(() => undefined);
    return texts.theirs.includes("\r\n") ? merged?.replaceAll("\n", "\r\n") : merged;
  } finally {
    await rm(folder, { recursive: true });
  }
}
