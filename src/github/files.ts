import { UserError } from "../core/errors.ts";
import { MAX_FILE_BYTES, type Repo, tooLarge } from "../core/repo.ts";
import type { GitHub } from "./client.ts";
import { statusOf, unlessMissing } from "./errors.ts";

const MAX_FILES_COMPARED = 300;

export type Push = { readonly before: string; readonly after: string };

export async function defaultBranch({ octokit, at, defaultBranch: known }: GitHub): Promise<string> {
  return known ?? (await octokit.rest.repos.get(at)).data.default_branch;
}

export async function tipOf({ octokit, at }: GitHub, branch: string): Promise<string | undefined> {
  try {
    return (await unlessMissing(octokit.rest.git.getRef({ ...at, ref: `heads/${branch}` })))?.data.object.sha;
  } catch (error) {
    const isEmptyRepository = statusOf(error) === 409;
    if (isEmptyRepository) return undefined;
    throw error;
  }
}

export async function mergeBaseOf(github: GitHub, base: string, head: string): Promise<string | undefined> {
  return (await compare(github, base, head))?.merge_base_commit.sha;
}

/** Nothing when they cannot all be told: for a new branch, a forced push or a very large one. */
export async function pathsPushed(github: GitHub, { before, after }: Push): Promise<string[] | undefined> {
  const { status, files } = (await compare(github, before, after)) ?? {};
  if (status !== "ahead" || !files || files.length >= MAX_FILES_COMPARED) return undefined;
  return files.flatMap(({ filename, previous_filename = filename }) => [filename, previous_filename]);
}

async function compare({ octokit, at }: GitHub, base: string, head: string) {
  const comparison = await unlessMissing(
    octokit.rest.repos.compareCommitsWithBasehead({ ...at, basehead: `${base}...${head}`, per_page: 1 }),
  );
  return comparison?.data;
}

/** Each file is fetched once, and only when it is asked for. So is the commit, when it is given as a function. */
export function repoAt(github: GitHub, commit: string | (() => Promise<string>)): Repo {
  let found: Promise<string> | undefined;
  const ref = () => {
    found ??= typeof commit === "string" ? Promise.resolve(commit) : commit();
    return found;
  };
  let paths: Promise<string[]> | undefined;
  const texts = new Map<string, ReturnType<typeof readFile>>();
  return {
    paths() {
      paths ??= ref().then((sha) => listPaths(github, sha));
      return paths;
    },
    async read(path, options) {
      const reading = texts.get(path) ?? ref().then((sha) => readFile(github, sha, path));
      texts.set(path, reading);
      const { text, isTooLarge } = await reading;
      if (isTooLarge && options?.isNeeded) throw tooLarge(path);
      return text;
    },
  };
}

async function listPaths({ octokit, at }: GitHub, commit: string): Promise<string[]> {
  const { data } = await octokit.rest.git.getTree({ ...at, tree_sha: commit, recursive: "1" });
  if (data.truncated)
    throw new UserError(
      "This repository has more files than GitHub lists at once (100,000), which is Throughline's limit too.",
    );
  return data.tree.filter(({ type }) => type === "blob").map(({ path }) => path);
}

async function readFile(
  { octokit, at }: GitHub,
  ref: string,
  path: string,
): Promise<{ text?: string; isTooLarge?: true }> {
  const data = (await unlessMissing(octokit.rest.repos.getContent({ ...at, path, ref })))?.data;
  if (data === undefined || Array.isArray(data) || data.type !== "file") return {};
  return data.size > MAX_FILE_BYTES
    ? { isTooLarge: true }
    : { text: new TextDecoder().decode(Buffer.from(data.content, "base64")) };
}
