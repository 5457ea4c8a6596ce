import { posix } from "node:path";
import { execa } from "execa";
import { z } from "zod";
import { moveBranch } from "../branches.ts";
import { diff, divergence, git, listTree, mergeBase, readFile, resolve, writeCommit, writeTree } from "../git.ts";
import { apiUrl, links } from "../payloads/accounts.ts";
import { commitJson, gitCommitJson, refJson } from "../payloads/git.ts";
import { diffEntryJson } from "../payloads/pulls.ts";
import { found, Refusal, type Repository } from "../state.ts";
import { bodyOf, type Call, route } from "./route.ts";

const MAX_INLINE_BYTES = 1024 * 1024;
const sha = z.string().regex(/^[0-9a-f]{40}$/);

const branchOf = ({ params }: Call) => found(/^heads\/(.+)$/.exec(params.ref ?? "")?.[1]);

async function treeJson(repo: Repository, revision: string, isRecursive: boolean) {
  const tree = found(await resolve(repo, revision, "tree"));
  return { sha: tree, truncated: false, tree: await listTree(repo, revision, isRecursive) };
}

export const gitRoutes = [
  route("GET /git/ref/{ref}", "contents", async (call) => {
    const tip = call.repo.branches.get(branchOf(call));
    if (!tip && !call.repo.branches.get(call.repo.defaultBranch)) throw new Refusal(409, "Git Repository is empty.");
    return { json: refJson(call.repo, branchOf(call), found(tip)) };
  }),
  route("GET /git/matching-refs/{ref}", "contents", (call) => ({
    json: [...call.repo.branches]
      .filter(([name]) => name.startsWith(branchOf(call)))
      .map(([name, tip]) => refJson(call.repo, name, tip)),
  })),
  route("POST /git/refs", "contents", async (call) => {
    const request = bodyOf(call, z.object({ ref: z.string().startsWith("refs/heads/"), sha }));
    const branch = request.ref.slice("refs/heads/".length);
    if (call.repo.branches.get(branch)) throw new Refusal(422, "Reference already exists");
    await moveBranch(call.repo, call.actor, branch, request.sha);
    return { status: 201, json: refJson(call.repo, branch, request.sha) };
  }),
  route("PATCH /git/refs/{ref}", "contents", async (call) => {
    const request = bodyOf(call, z.object({ sha, force: z.boolean().default(false) }));
    if (!call.repo.branches.get(branchOf(call))) throw new Refusal(422, "Reference does not exist");
    await moveBranch(call.repo, call.actor, branchOf(call), request.sha, request.force);
    return { json: refJson(call.repo, branchOf(call), request.sha) };
  }),
  route("DELETE /git/refs/{ref}", "contents", async (call) => {
    if (!call.repo.branches.delete(branchOf(call))) throw new Refusal(422, "Reference does not exist");
    await git(call.repo.gitDir, ["update-ref", "-d", `refs/heads/${branchOf(call)}`]);
    return { status: 204 };
  }),

  route("GET /git/trees/{tree_sha}", "contents", async ({ repo, params, query }) => ({
    json: await treeJson(repo, params.tree_sha ?? "", query.recursive !== undefined),
  })),
  route("POST /git/trees", "contents", async (call) => {
    const request = bodyOf(
      call,
      z.object({ base_tree: sha.optional(), tree: z.array(z.object({ path: z.string(), content: z.string() })) }),
    );
    if (request.tree.some(({ path }) => path.startsWith(".github/workflows/")))
      throw new Refusal(403, "Resource not accessible by integration");
    const files = Object.fromEntries(request.tree.map(({ path, content }) => [path, content]));
    return {
      status: 201,
      json: await treeJson(call.repo, await writeTree(call.repo, request.base_tree, files), false),
    };
  }),
  route("GET /git/commits/{commit_sha}", "contents", async ({ repo, params }) => ({
    json: await gitCommitJson(repo, found(await resolve(repo, params.commit_sha ?? ""))),
  })),
  route("POST /git/commits", "contents", async (call) => {
    const { tree, parents, message } = bodyOf(
      call,
      z.object({ tree: sha, parents: z.array(sha), message: z.string() }),
    );
    return {
      status: 201,
      json: await gitCommitJson(call.repo, await writeCommit(call.repo, call.actor, tree, parents, message)),
    };
  }),

  route(
    "GET /contents/{path}",
    "contents",
    async ({ repo, params: { path = "" }, query: { ref = repo.defaultBranch } }) => {
      const entry = found((await listTree(repo, ref, true)).find((candidate) => candidate.path === path));
      if (entry.type !== "blob") return { json: [] };
      const isInline = entry.size <= MAX_INLINE_BYTES;
      const content = Buffer.from(isInline ? found(await readFile(repo, ref, path)) : "").toString("base64");
      const url = `${apiUrl(repo)}/contents/${encodeURI(path)}`;
      const file = {
        type: "file",
        name: posix.basename(path),
        path,
        sha: entry.sha,
        size: entry.size,
        content,
        encoding: isInline ? "base64" : "none",
      };
      return {
        json: { ...file, ...links(url, "git html download"), url, _links: { self: url, git: null, html: null } },
      };
    },
  ),
  route("GET /zipball/{ref}", "contents", async ({ repo, params }) => {
    const commit = found(await resolve(repo, params.ref ?? ""));
    const args = ["archive", "--format=zip", `--prefix=${repo.name}-${commit.slice(0, 7)}/`, commit];
    const options = {
      cwd: repo.gitDir,
      env: { PATH: process.env.PATH },
      extendEnv: false,
      encoding: "buffer",
    } as const;
    return { download: (await execa("git", args, { ...options, stripFinalNewline: false })).stdout };
  }),
  route("GET /compare/{basehead}", "contents", async ({ repo, params }) => {
    const [from = "", to = ""] = params.basehead?.split("...") ?? [];
    const [base, head] = [found(await resolve(repo, from)), found(await resolve(repo, to))];
    const common = found(await mergeBase(repo, base, head));
    const [behind = 0, ahead = 0] = await divergence(repo, base, head);
    const url = `${apiUrl(repo)}/compare/${base}...${head}`;
    return {
      json: {
        ...links(url, "html permalink diff patch"),
        url,
        base_commit: await commitJson(repo, base),
        merge_base_commit: await commitJson(repo, common),
        status: ahead > 0 ? (behind > 0 ? "diverged" : "ahead") : behind > 0 ? "behind" : "identical",
        ...{ ahead_by: ahead, behind_by: behind, total_commits: ahead, commits: [] },
        files: (await diff(repo, base, head)).slice(0, 300).map((entry) => diffEntryJson(repo, entry, undefined)),
      },
    };
  }),
];
