import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { MAX_FILE_BYTES, type Repo, tooLarge } from "../../core/repo.ts";
import { filesInBatch } from "../../runner/cat-file.ts";
import { environmentWithoutGit } from "../../runner/git.ts";

const TIMEOUT_MS = 300_000;
const LINK = "120000";

type Remote = { readonly url: string; readonly token: string; readonly folder: string };

/**
 * Reads commits with git, which counts against no rate limit. A commit comes without its history, and a file only when
 * it is read. Nothing is checked out, and the token is never written down.
 */
export function filesFromGit({ url, token, folder }: Remote): (commit: string) => Repo {
  const credentials = Buffer.from(`x-access-token:${token}`).toString("base64");
  const env = {
    ...environmentWithoutGit(),
    ...{ GIT_TERMINAL_PROMPT: "0", GIT_CONFIG_COUNT: "2" },
    ...{ GIT_CONFIG_KEY_0: `http.${url}.extraHeader`, GIT_CONFIG_VALUE_0: `authorization: basic ${credentials}` },
    ...{ GIT_CONFIG_KEY_1: "remote.origin.url", GIT_CONFIG_VALUE_1: url },
  };
  const run = async (cwd: string, args: readonly string[], input = "") => {
    const options = {
      cwd,
      env,
      input,
      extendEnv: false,
      encoding: "buffer",
      stripFinalNewline: false,
      timeout: TIMEOUT_MS,
      maxBuffer: Infinity,
    } as const;
    return Buffer.from((await execa("git", args, options)).stdout);
  };
  let made: Promise<string> | undefined;
  const git = async (args: readonly string[], input?: string) => {
    made ??= mkdtemp(join(folder, "throughline-")).then((cwd) =>
      run(cwd, ["init", "--bare", "--template="]).then(() => cwd),
    );
    return run(await made, args, input);
  };

  /** What each path is read by: its SHA or, for a link, its place. */
  async function list(commit: string): Promise<Map<string, string>> {
    await git(["fetch", "--depth=1", "--filter=blob:none", "--no-tags", "--no-auto-gc", "origin", commit]);
    const entries = (await git(["ls-tree", "-r", "-z", commit])).toString().matchAll(/(\d+) (\w+) (\w+)\t([^\0]*)\0/g);
    const blobs = [...entries].filter(([, , type]) => type === "blob");
    return new Map(blobs.map(([, mode, , sha = "", path = ""]) => [path, mode === LINK ? `${commit}:${path}` : sha]));
  }

  async function readBlob(name: string): Promise<Buffer | undefined> {
    const answer = await git(["cat-file", "--batch", "--follow-symlinks"], `${name}\n`);
    const header = answer.subarray(0, answer.indexOf("\n")).toString();
    if (header.endsWith(" missing")) throw new Error(`git could not fetch ${name}.`);
    return / blob \d+$/.test(header) ? answer.subarray(header.length + 1, -1) : undefined;
  }

  const [listingOf, blobOf] = [once(list), once(readBlob)];
  return (commit) => ({
    paths: async () => [...(await listingOf(commit)).keys()],
    async readMany(paths) {
      const listing = await listingOf(commit);
      const blobs = paths.filter((path) => /^\w+$/.test(listing.get(path) ?? ""));
      const input = blobs.map((path) => `${listing.get(path)}\n`).join("");
      // Left to itself, git would fetch each in a request of its own.
      const fetch = ["fetch", "--filter=blob:none", "--no-tags", "--no-auto-gc", "--stdin", "origin"];
      if (input !== "") await git(["-c", "fetch.negotiationAlgorithm=noop", ...fetch], input);
      return filesInBatch(await git(["cat-file", "--batch"], input), blobs);
    },
    async read(path, options) {
      const name = (await listingOf(commit)).get(path);
      const bytes = name === undefined ? undefined : await blobOf(name);
      if (bytes && bytes.length > MAX_FILE_BYTES && options?.isNeeded) throw tooLarge(path);
      return bytes && bytes.length <= MAX_FILE_BYTES ? new TextDecoder().decode(bytes) : undefined;
    },
  });
}

function once<T>(read: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => known.get(key) ?? (known.set(key, read(key)).get(key) as T);
}
