import { createInterface } from "node:readline";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { CLI, scratch } from "./project.ts";

export function appEnvironment({ credentials }) {
  const { appId, privateKey, secret, baseUrl } = credentials;
  return {
    APP_ID: String(appId),
    PRIVATE_KEY: privateKey,
    WEBHOOK_SECRET: secret,
    GITHUB_API_URL: baseUrl,
    PORT: "0",
    THROUGHLINE_PROVIDER: "rules",
  };
}

/** Starts the App as a process of its own. `listening` resolves to its webhook's address. */
export function serve(env, { cwd = scratch().root, command = ["node", CLI, "serve"] } = {}) {
  const child = execa(command[0], command.slice(1), { cwd, env, reject: false });
  onTestFinished(() => void child.kill("SIGKILL"));
  const listening = new Promise((resolve, reject) => {
    createInterface({ input: child.stdout }).on(
      "line",
      (line) => line.includes('"msg":"Listening"') && resolve(JSON.parse(line).url),
    );
    child.then(({ stderr }) => reject(new Error(stderr)));
  });
  listening.catch(() => {});
  return { child, listening };
}
