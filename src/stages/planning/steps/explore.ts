import { z } from "zod";
import type { Ports } from "../../../config/ports.ts";
import { type File, outlineOf, readFiles } from "../../../core/repo.ts";
import type { Step } from "../../../core/step.ts";
import { filesNamedIn } from "../../../spec/relevant-files.ts";
import type { Spec } from "../../../spec/types.ts";
import { clip } from "../../../thread/markdown.ts";
import { visibleText } from "../../../thread/own-words.ts";
import { lines } from "./lines.ts";
import { showSpec } from "./spec.ts";

const ROUNDS = 3;
const MAX_FILES = 16;
const MAX_PATHS_SHOWN = 1_500;
const MAX_FILE_SHOWN = 24_000;
const MAX_OPENING_SHOWN = 1_500;
const GUIDE = /^(?:readme(?:\.\w+)?|AGENTS\.md|CLAUDE\.md)$/i;

type ExploreInput = {
  readonly spec: Spec;
  readonly paths: readonly string[];
  /** Names from the code that the issue mentions. */
  readonly names: readonly string[];
  readonly guides: readonly File[];
  readonly read: readonly File[];
  readonly folders: readonly string[];
};

const schema = z.object({ files: lines, foldersToList: lines, wantsAnotherRound: z.boolean() });

const exploreStep: Step<ExploreInput, z.infer<typeof schema>> = {
  skill: "explorer",
  schema,
  subject: ({ read, folders }) => String(read.length + folders.length),
  show({ spec, paths, names, guides, read, folders }) {
    const opened = outlineOf(
      paths.filter((path) => folders.some((folder) => isIn(folder, path))),
      MAX_PATHS_SHOWN,
    );
    const files = [
      ...new Set([...outlineOf(paths, MAX_PATHS_SHOWN), ...opened, ...filesNamedIn(spec.title, { names }, paths)]),
    ];
    const alreadyPicked = read.map(({ path, text }) => ({ path, opening: clip(text, MAX_OPENING_SHOWN) }));
    return { guides, files, filesNotListed: paths.length - files.length, spec: showSpec(spec), alreadyPicked };
  },
  verify: ({ files }, { paths }) =>
    files.filter((path) => !paths.includes(path)).map((path) => ({ message: `there is no file ${path}` })),
  byRules: ({ spec, paths, names }) => ({
    files: filesNamedIn(spec.title, { names }, paths),
    foldersToList: [],
    wantsAnotherRound: false,
  }),
};

/** The files that the tech lead is to read, and the repository's own guides. */
export async function explore(
  spec: Spec,
  names: readonly string[],
  { ask, repo }: Ports,
): Promise<{ files: File[]; guides: File[] }> {
  const paths = await repo.paths();
  const shown = (files: readonly File[], limit: number) =>
    files.map(({ path, text }) => ({ path, text: clip(text, limit) }));
  const guideFiles = shown(
    await readFiles(
      repo,
      paths.filter((path) => GUIDE.test(path)),
    ),
    MAX_FILE_SHOWN / 3,
  );
  const guides = guideFiles.map(({ path, text }) => ({ path, text: visibleText(text) }));

  let read: File[] = [];
  let folders: string[] = [];
  for (let round = 1; round <= ROUNDS; round++) {
    const answer = await ask(exploreStep, { spec, paths, names, guides, read, folders });
    const picked = [...new Set([...read.map(({ path }) => path), ...answer.files])].slice(0, MAX_FILES);
    const hasNews = picked.length > read.length || answer.foldersToList.some((folder) => !folders.includes(folder));
    read = shown(await readFiles(repo, picked), MAX_FILE_SHOWN);
    folders = [...new Set([...folders, ...answer.foldersToList])];
    if (!answer.wantsAnotherRound || !hasNews || picked.length === MAX_FILES) break;
  }
  return { files: read, guides };
}

function isIn(folder: string, path: string): boolean {
  return path.startsWith(`${folder.replace(/\/$/, "")}/`);
}
