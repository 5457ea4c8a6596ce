import { gunzipSync } from "node:zlib";
import { execa } from "execa";
import { Hono } from "hono";
import { found, type Hub, Refusal } from "./state.ts";
import type { Tokens } from "./tokens.ts";

const SERVER = ["-c", "uploadpack.allowFilter=true", "upload-pack", "--stateless-rpc"];

/** Fetching over HTTP, in version 2 of git's protocol. It counts against no rate limit. */
export function createGitServer(hub: Hub, tokens: Tokens): Hono {
  return new Hono().on(["GET", "POST"], "/:owner/:repo/:path{info/refs|git-upload-pack}", async (context) => {
    const { req } = context;
    try {
      const [, token] = Buffer.from(req.header("authorization")?.split(" ")[1] ?? "", "base64")
        .toString()
        .split(":");
      const { owner } = tokens.authorize(`token ${token}`, ["contents"], "read", { resource: "git", cost: 0 });
      const repo = found(hub.repositories.find((one) => one.owner === owner && one.name === req.param("repo")));
      const body = Buffer.from(await req.arrayBuffer());
      const isGreeting = req.method === "GET";
      const { stdout } = await execa("git", [...SERVER, ...(isGreeting ? ["--advertise-refs"] : []), repo.gitDir], {
        input: req.header("content-encoding") === "gzip" ? gunzipSync(body) : body,
        env: { PATH: process.env.PATH, GIT_PROTOCOL: "version=2" },
        ...{ extendEnv: false, encoding: "buffer", stripFinalNewline: false },
      });
      const type = `application/x-git-upload-pack-${isGreeting ? "advertisement" : "result"}`;
      return new Response(stdout, { headers: { "content-type": type } });
    } catch (error) {
      if (error instanceof Refusal) return context.text(error.message, 403);
      throw error;
    }
  });
}
