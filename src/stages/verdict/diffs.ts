import { structuredPatch } from "diff";
import picomatch from "picomatch";
import type { Change } from "../../core/change.ts";
import type { Submission } from "./types.ts";

const MAX_DIFF_MS = 5_000;

const isGenerated = picomatch(
  [
    "**/{package-lock.json,npm-shrinkwrap.json,pnpm-lock.yaml,go.sum,*.lock}",
    "**/*.{min.js,min.css,map,pb.go,generated.*}",
    "**/*_pb2.py",
    "**/*.{png,jpg,jpeg,gif,webp,ico,pdf,woff,woff2,ttf,otf,mp3,mp4,webm}",
    ".github/throughline/action/**",
  ],
  { dot: true, nocase: true },
);

export type Diff = {
  readonly change: Change;
  readonly path: string;
  readonly patch: string;
  /** Each added line's text, by its number in the new file. */
  readonly added: ReadonlyMap<number, string>;
  readonly removed: readonly string[];
};

/** The changes that someone wrote. Where GitHub gives no patch, it is worked out from the files, or the file is `unread`. */
export async function diffsOf({ changes, head, start }: Submission): Promise<{ diffs: Diff[]; unread: Change[] }> {
  const diffs: Diff[] = [];
  const unread: Change[] = [];
  for (const change of changes.filter(({ path }) => !isGenerated(path))) {
    const { path, previousPath = path, isRemoved } = change;
    const patch =
      change.patch ?? patchBetween((await start.read(previousPath)) ?? "", isRemoved ? "" : await head.read(path));
    if (patch === undefined) unread.push(change);
    else diffs.push({ change, path, patch, ...linesOf(patch) });
  }
  return { diffs, unread };
}

function patchBetween(before: string, after: string | undefined): string | undefined {
  if (after === undefined) return undefined;
  if (after.includes("\0") || before.includes("\0")) return "";
  const hunks = structuredPatch("", "", before, after, "", "", { context: 3, timeout: MAX_DIFF_MS })?.hunks;
  return hunks
    ?.flatMap((hunk) => [`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`, ...hunk.lines])
    .join("\n");
}

export function linesOf(patch: string): Pick<Diff, "added" | "removed"> {
  const added = new Map<number, string>();
  const removed: string[] = [];
  let number = 0;
  for (const line of patch.split("\n")) {
    const start = /^@@ \S+ \+(\d+)/.exec(line)?.[1];
    if (start !== undefined) number = Number(start);
    else if (line.startsWith("+")) added.set(number++, line.slice(1));
    else if (line.startsWith("-")) removed.push(line.slice(1));
    else if (!line.startsWith("\\")) number++;
  }
  return { added, removed };
}
