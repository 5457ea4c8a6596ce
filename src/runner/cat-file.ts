import { type File, MAX_FILE_BYTES } from "../core/repo.ts";

/** The files in what `git cat-file --batch` prints when it is asked for one object for each of these paths. */
export function filesInBatch(output: Buffer, paths: readonly string[]): File[] {
  const files: File[] = [];
  let start = 0;
  for (const path of paths) {
    const body = output.indexOf("\n", start) + 1;
    const [, type, size] = /^\w+ (\w+) (\d+)\n$/.exec(output.toString("utf8", start, body)) ?? [];
    start = size === undefined ? body : body + Number(size) + 1;
    if (type === "blob" && Number(size) <= MAX_FILE_BYTES)
      files.push({ path, text: new TextDecoder().decode(output.subarray(body, start - 1)) });
  }
  return files;
}
