import { readFile } from "node:fs/promises";
import type { File } from "../../core/repo.ts";
import { ACTION_FOLDER, KEEP_LAYOUT } from "./names.ts";

/** The one folder that every linter, formatter, type checker and test runner leaves alone without being told to. */
const BUNDLE = "node_modules/throughline";

/** The built Action, at the paths that it has in a user's repository. */
export async function actionFiles(): Promise<File[]> {
  const read = (name: string) => readFile(new URL(`../../../action/${name}`, import.meta.url), "utf8");
  const built = ["index.mjs", "steps.mjs", "assets.json", "licenses.txt"].map(async (name) => ({
    path: `${ACTION_FOLDER}/${BUNDLE}/${name}`,
    text: await read(`dist/${name}`),
  }));
  return [
    {
      path: `${ACTION_FOLDER}/action.yml`,
      text: KEEP_LAYOUT + (await read("action.yml")).replace("main: dist/", `main: ${BUNDLE}/`),
    },
    ...(await Promise.all(built)),
    // Most repositories ignore that folder, and nobody wants the bundle in a diff.
    { path: `${ACTION_FOLDER}/.gitignore`, text: "!node_modules/\n!node_modules/**\n" },
    { path: `${ACTION_FOLDER}/.gitattributes`, text: "node_modules/** linguist-generated -diff -text\n" },
  ];
}
