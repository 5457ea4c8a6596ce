import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { glob } from "tinyglobby";

/** The files of one commit of the sample project, from the package's `demo` folder. */
export async function sampleFiles(commit: string): Promise<{ [path: string]: string }> {
  const folder = new URL(`../../../demo/${commit}/`, import.meta.url);
  const paths = await glob("**", { cwd: fileURLToPath(folder), dot: true });
  return Object.fromEntries(
    await Promise.all(paths.map(async (path) => [path, await readFile(new URL(path, folder), "utf8")])),
  );
}
