import { CHECK_NAME } from "../../github/query.ts";
import type { Lock } from "./lock.ts";
import { KEY_NAMES, WORKFLOWS_FOLDER } from "./names.ts";
import { AGENT_KEYS, AGENT_TOKEN } from "./workflows/implementer.ts";

/** What `init` leaves to a person. */
export function nextSteps(
  { provider, isForApp, implementer }: Lock,
  collisions: readonly string[],
  leftOver: readonly string[],
  branch: string,
): string[] {
  const keys = new Set([
    !isForApp && KEY_NAMES[provider],
    implementer && implementer !== "copilot" && AGENT_KEYS[implementer],
  ]);
  const whose =
    implementer === "copilot" ? "of a person who may use Copilot, which can write actions," : "that can write";
  return [
    ...collisions.map(
      (path) =>
        `Your edits to ${path} collide with this version, so it is unchanged. Take what you need from ${path}.new, and delete that.`,
    ),
    ...leftOver.map((name) => `Delete ${WORKFLOWS_FOLDER}/${name}, which this set-up no longer uses.`),
    "Run `throughline doctor`, which tries the checks.",
    `Commit .github, and push it to ${branch}.`,
    isForApp && "Install the App on this repository.",
    ...Array.from(
      keys,
      (key) =>
        key &&
        `Add the secret ${key}, under Settings → Secrets and variables → Actions, or with \`gh secret set ${key}\`.`,
    ),
    !isForApp &&
      provider === "openai" &&
      "Add the variable OPENAI_MODEL there too, and OPENAI_BASE_URL for a server other than OpenAI's.",
    implementer && `Add the secret ${AGENT_TOKEN}: a token ${whose} contents, issues and pull requests here.`,
    !isForApp &&
      'Optional: turn on "Allow GitHub Actions to create and approve pull requests", under Settings → Actions → General.',
    `Optional: require the check ${CHECK_NAME} on ${branch}.`,
    "Open a pull request to see its report, or comment `/tl start` on an issue.",
  ].filter((step) => typeof step === "string");
}
