import { ACTIONS_BOT, type Access, connect, type GitHub } from "../../github/client.ts";
import { git } from "../../runner/git.ts";

/** The repository that `origin` names, through the user's token. Nothing if either is missing. */
export async function originOnGitHub(root: string): Promise<(GitHub & { readonly access: Access }) | undefined> {
  const { GITHUB_TOKEN, GH_TOKEN, GITHUB_API_URL } = process.env;
  const token = GITHUB_TOKEN || GH_TOKEN;
  const url = await git(root, "remote", "get-url", "origin").catch(() => "");
  const [, owner, repo] = /[:/]([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?\s*$/.exec(url) ?? [];
  // A token for another host is never sent to github.com.
  const baseUrl = GITHUB_API_URL || (/\bgithub\.com[:/]/.test(url) ? "https://api.github.com" : undefined);
  if (!token || !baseUrl || !owner || !repo) return undefined;
  const access = { baseUrl, token: async () => token };
  return { ...connect(access, { owner, repo }, ACTIONS_BOT), access };
}
