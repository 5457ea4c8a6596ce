import { gunzipSync } from "node:zlib";
import { execa } from "execa";
import { Hono } from "hono";
import { moveBranch } from "./branches.ts";
import { git } from "./git.ts";
import { found, type Hub, Refusal, type Repository, type User } from "./state.ts";
import type { Tokens } from "./tokens.ts";

const SETTINGS = ["-c", "uploadpack.allowFilter=true"];
/** A push lands here first, so that moving its branch raises the events that any other push does. */
const INCOMING = "incoming";

/** Fetching, in version 2 of git's protocol, and pushing. Neither counts against a rate limit. */
export function createGitServer(hub: Hub, tokens: Tokens): Hono {
  const route = "/:owner/:repo/:path{info/refs|git-upload-pack|git-receive-pack}";
  return new Hono().on(["GET", "POST"], route, async (context) => {
    const { req } = context;
    const service = req.query("service") ?? req.param("path");
    const [isGreeting, isPush] = [req.method === "GET", service === "git-receive-pack"];
    try {
      const [, token] = Buffer.from(req.header("authorization")?.split(" ")[1] ?? "", "base64")
        .toString()
        .split(":");
      const level = isPush ? "write" : "read";
      const { owner, actor } = tokens.authorize(`token ${token}`, ["contents"], level, { resource: "git", cost: 0 });
      const repo = found(hub.repositories.find((one) => one.owner === owner && one.name === req.param("repo")));
      const body = Buffer.from(await req.arrayBuffer());
      const program = [isPush ? "receive-pack" : "upload-pack", "--stateless-rpc"];
      const { stdout } = await execa(
        "git",
        [...SETTINGS, ...program, ...(isGreeting ? ["--advertise-refs"] : []), repo.gitDir],
        {
          input: req.header("content-encoding") === "gzip" ? gunzipSync(body) : body,
          env: { PATH: process.env.PATH, ...(isPush ? { GIT_NAMESPACE: INCOMING } : { GIT_PROTOCOL: "version=2" }) },
          ...{ extendEnv: false, encoding: "buffer", stripFinalNewline: false },
        },
      );
      if (isPush && !isGreeting) await land(repo, actor);
      const preface = isPush && isGreeting ? "001f# service=git-receive-pack\n0000" : "";
      const type = `application/x-${service}-${isGreeting ? "advertisement" : "result"}`;
      return new Response(Buffer.concat([Buffer.from(preface), stdout]), { headers: { "content-type": type } });
    } catch (error) {
      if (error instanceof Refusal) return context.text(error.message, 403);
      throw error;
    }
  });
}

async function land(repo: Repository, pusher: User): Promise<void> {
  const folder = `refs/namespaces/${INCOMING}/refs/heads/`;
  const refs = await git(repo.gitDir, ["for-each-ref", "--format=%(objectname) %(refname)", folder]);
  for (const [sha = "", ref = ""] of refs
    .split("\n")
    .filter(Boolean)
    .map((line) => line.split(" "))) {
    await git(repo.gitDir, ["update-ref", "-d", ref]);
    await moveBranch(repo, pusher, ref.slice(folder.length), sha);
  }
}
