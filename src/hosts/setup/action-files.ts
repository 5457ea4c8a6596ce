import { readFile } from "node:fs/promises";
import { CONFIG_PATH } from "../../config/schema.ts";
import { type File, type Repo, readFiles } from "../../core/repo.ts";
import { grammarOf } from "../../ecosystems/languages.ts";
import { PROVIDER_NAMES } from "../../model/choose-provider.ts";
import type { Lock } from "./lock.ts";
import { ACTION_FOLDER, KEEP_LAYOUT, WORKFLOWS_FOLDER } from "./names.ts";

/** The one folder that every linter, formatter, type checker and test runner leaves alone without being told to. */
const BUNDLE = "node_modules/throughline";

/** Those parts of the built Action that a repository needs, at the paths that they have there. */
export async function actionFiles(repo: Repo, lock: Pick<Lock, "provider" | "isForApp">): Promise<File[]> {
  const read = (name: string) => readFile(new URL(`../../../action/${name}`, import.meta.url), "utf8");
  const parts: { readonly [part: string]: string[] } = JSON.parse(await read("dist/parts.json"));
  const names = new Set((await partsFor(repo, lock)).flatMap((part) => parts[part] ?? []));
  const built = Array.from(names, async (name) => ({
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

/** A workflow that people have edited, or a tier's model in the config, may name another provider than `init` was given. */
async function partsFor(repo: Repo, { provider, isForApp }: Pick<Lock, "provider" | "isForApp">): Promise<string[]> {
  const paths = (await repo.paths()).filter((path) => !path.startsWith(`${ACTION_FOLDER}/`));
  const settings = await readFiles(
    repo,
    paths.filter((path) => path === CONFIG_PATH || path.startsWith(`${WORKFLOWS_FOLDER}/`)),
  );
  const texts = settings
    .filter(({ path, text }) => path === CONFIG_PATH || /\bstep:\W*bot\b/.test(text))
    .map(({ text }) => text.toLowerCase());
  const named = PROVIDER_NAMES.filter((name) => texts.some((text) => text.includes(name)));
  const grammars = paths.flatMap((path) => grammarOf(path) ?? []);
  return ["entry", "checks", ...(isForApp ? [] : ["bot", provider, ...named]), ...new Set(grammars)];
}
