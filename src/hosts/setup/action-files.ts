import { readFile } from "node:fs/promises";
import type { File } from "../../core/repo.ts";
import { ACTION_FOLDER } from "./names.ts";

/** The built Action, at the paths that it has in a user's repository. */
export async function actionFiles(): Promise<File[]> {
  const built = ["action.yml", "dist/index.mjs", "dist/steps.mjs", "dist/licenses.txt"].map(async (name) => ({
    path: `${ACTION_FOLDER}/${name}`,
    text: await readFile(new URL(`../../../action/${name}`, import.meta.url), "utf8"),
  }));
  return [
    ...(await Promise.all(built)),
    // Most repositories ignore `dist`, and nobody wants the bundle in a diff.
    { path: `${ACTION_FOLDER}/.gitignore`, text: "!dist/\n!dist/*\n" },
    { path: `${ACTION_FOLDER}/.gitattributes`, text: "dist/* linguist-generated -diff -text\n" },
  ];
}
