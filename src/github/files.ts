import { UserError } from "../core/errors.ts";
import { MAX_FILE_BYTES, type Repo } from "../core/repo.ts";
import type { GitHub } from "./client.ts";
import { statusOf, unlessMissing } from "./errors.ts";

export async function defaultBranch({ octokit, at }: GitHub): Promise<string> {
  return (await octokit.rest.repos.get(at)).data.default_branch;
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

export async function mergeBaseOf({ octokit, at }: GitHub, base: string, head: string): Promise<string | undefined> {
  const comparison = await unlessMissing(
    octokit.rest.repos.compareCommitsWithBasehead({ ...at, basehead: `${base}...${head}`, per_page: 1 }),
  );
  return comparison?.data.merge_base_commit.sha;
}

/** Each file is fetched once, and only when it is asked for. So is the commit, when it is given as a function. */
export function repoAt(github: GitHub, commit: string | (() => Promise<string>)): Repo {
  let found: Promise<string> | undefined;
  const ref = () => {
    found ??= typeof commit === "string" ? Promise.resolve(commit) : commit();
    return found;
  };
  let paths: Promise<string[]> | undefined;
  const texts = new Map<string, Promise<string | undefined>>();
  return {
    paths() {
      paths ??= ref().then((sha) => listPaths(github, sha));
      return paths;
    },
    read(path) {
      const text = texts.get(path) ?? ref().then((sha) => readFile(github, sha, path));
      texts.set(path, text);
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

async function readFile({ octokit, at }: GitHub, ref: string, path: string): Promise<string | undefined> {
  const data = (await unlessMissing(octokit.rest.repos.getContent({ ...at, path, ref })))?.data;
  if (data === undefined || Array.isArray(data) || data.type !== "file" || data.size > MAX_FILE_BYTES) return undefined;
  return new TextDecoder().decode(Buffer.from(data.content, "base64"));
}
