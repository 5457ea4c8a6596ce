import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import PQueue from "p-queue";
import picomatch from "picomatch";
import { parse, stringify } from "yaml";
import { SETUP_NODE } from "../../src/ecosystems/node/set-up.ts";
import { ACTIONS } from "../../src/hosts/setup/workflows/parts.ts";
import { git, listTree, readFile, withMerge } from "../../src/sandbox/git.ts";
import { finishRun, startRun } from "../../src/sandbox/workflows.ts";
import { scratch } from "../support/project.ts";
import { triggers } from "../support/triggers.js";

const standIn = (inputs, run) =>
  stringify({
    name: "stand-in",
    description: "Does here what the real action does on GitHub.",
    inputs: Object.fromEntries(inputs.map((name) => [name, { description: name }])),
    runs: { using: "composite", steps: [{ shell: "bash", run: run.replace(/<([\w-]+)>/g, "$${{ inputs.$1 }}") }] },
  });

const STAND_INS = {
  "node/action.yml": standIn([], "true"),
  "upload/action.yml": standIn(["name", "path"], 'mkdir -p "$ARTIFACTS/<name>" && cp "<path>" "$ARTIFACTS/<name>/"'),
  "download/action.yml": standIn(["name", "path"], 'cp "$ARTIFACTS/<name>/"* "<path>"'),
  // act checks out by itself unless it is given a `ref`.
  "checkout/action.yml": standIn(
    ["ref"],
    'git init -q . && git fetch -q "$GIT_FOLDER" "<ref>" && git checkout -q FETCH_HEAD',
  ),
  "claude/action.yml": standIn(["prompt"], 'sh "$AGENT" "$(echo "<prompt>" | grep -o "/.*md")"'),
  "codex/action.yml": standIn(["prompt-file"], 'sh "$AGENT" "<prompt-file>"'),
  // For a host other than github.com, gh takes its token from another variable.
  "bin/gh": `#!/bin/sh\nGH_ENTERPRISE_TOKEN=$GH_TOKEN GH_NO_UPDATE_NOTIFIER=1 DO_NOT_TRACK=1 exec ${execaSync("which", ["gh"]).stdout} "$@"\n`,
};

/**
 * Plays GitHub Actions for a sandbox repository, with act as the runner. act ignores event filters and `permissions`,
 * and knows nothing of who caused an event, so those rules are kept here. `agent` is the script that plays a coding agent.
 * Returns the runs as they end, and a way to set the schedule off.
 */
export function enableActions(sandbox, repo, { agent = "" } = {}) {
  const { hub, tokens } = sandbox;
  const { root: home } = scratch({ ...STAND_INS, "agent.sh": agent });
  chmodSync(join(home, "bin/gh"), 0o755);
  const runner = new PQueue({ concurrency: 1 });
  const ended = [];

  const deliveries = new Map();

  async function act(checkout, file, delivery, head) {
    const { event, payload } = delivery;
    const workflow = parse(readFileSync(join(checkout, ".github/workflows", file), "utf8"));
    const job = workflow.jobs.bot ?? Object.values(workflow.jobs)[0];
    const isFork = head.repo !== repo;
    const asked = Object.entries(job.permissions ?? workflow.permissions);
    const permissions = Object.fromEntries(
      asked.map(([scope, level]) => [scope.replace("-", "_"), isFork ? "read" : level]),
    );
    const token = tokens.issue({ actor: hub.actionsBot, owner: repo.owner, permissions });
    const secrets = [["GITHUB_TOKEN", token], ...(isFork ? [] : repo.secrets)];
    const dispatched = repo.runs.find((one) => one.file === file && one.event === event && one.conclusion === null);
    const details = {
      file,
      name: workflow.name,
      title: workflow["run-name"] && isFork ? String(payload.pull_request.number) : undefined,
      event,
      head,
      actor: hub.users.get(payload.sender.login),
    };
    const run = dispatched ? Object.assign(dispatched, { name: workflow.name }) : startRun(repo, details);

    deliveries.set(run, delivery);

    const own = mkdtempSync(join(home, "run-"));
    const artifacts = join(own, "artifacts");
    writeFileSync(join(own, "event.json"), JSON.stringify(payload));
    const env = {
      GITHUB_REPOSITORY: "example/shop",
      GITHUB_API_URL: hub.url,
      GITHUB_SERVER_URL: hub.url,
      GITHUB_WORKFLOW_REF: `example/shop/.github/workflows/${file}@refs/heads/main`,
      ARTIFACTS: artifacts,
      GIT_FOLDER: repo.gitDir,
      AGENT: join(home, "agent.sh"),
    };
    const { exitCode, all } = await execa(
      "act",
      [
        ...[event, "-W", `.github/workflows/${file}`, "-e", join(own, "event.json"), "--actor", payload.sender.login],
        ...["-P", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-", "--action-offline-mode"],
        ...["--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"],
        ...Object.entries({ node: SETUP_NODE, ...ACTIONS }).flatMap(([name, action]) => [
          "--local-repository",
          `${action.split(" ")[0]}=${join(home, name)}`,
        ]),
        ...secrets.flatMap(([name, value]) => ["-s", `${name}=${value}`]),
        ...Object.entries(env).flatMap(([name, value]) => ["--env", `${name}=${value}`]),
      ],
      {
        cwd: checkout,
        all: true,
        reject: false,
        stdin: "ignore",
        extendEnv: false,
        env: {
          PATH: `${join(home, "bin")}:${process.env.PATH}`,
          HOME: home,
          ACT_DISABLE_VERSION_CHECK: "1",
          npm_config_offline: "true",
        },
      },
    );
    tokens.revoke(token);
    const isPrivileged = Object.values(permissions).includes("write") || /secrets\./.test(JSON.stringify(job));
    const didStart = all.includes("Run Main");
    ended.push({ file, event, log: all, exitCode, isPrivileged, didStart });
    finishRun(repo, run, exitCode !== 0 ? "failure" : didStart ? "success" : "skipped", uploaded(artifacts));
  }

  async function start(file, delivery) {
    const { pull_request, merge_group } = delivery.payload;
    const pull = pull_request && repo.issues[pull_request.number - 1].pull;
    const author = hub.actionsBot;
    if (pull) {
      const head = { ...pull.head, sha: pull_request.head.sha };
      return withMerge(
        repo,
        { base: pull_request.base.sha, head: head.sha, author, message: "Test merge" },
        (checkout) => act(checkout, file, delivery, head),
      );
    }
    const branch = merge_group?.head_ref.replace("refs/heads/", "") ?? repo.defaultBranch;
    const checkout = join(home, "work-tree");
    rmSync(checkout, { recursive: true, force: true });
    await git(home, ["clone", "--quiet", "--shared", "--branch", branch, repo.gitDir, checkout]);
    return act(checkout, file, delivery, { repo, branch, sha: repo.branches.get(branch) });
  }

  async function dispatch(delivery) {
    const paths = (await listTree(repo, repo.defaultBranch, true)).map(({ path }) => path);
    for (const path of paths.filter((name) => picomatch.isMatch(name, ".github/workflows/*.yml"))) {
      const [file, workflow] = [path.split("/").at(-1), parse(await readFile(repo, repo.defaultBranch, path))];
      if (triggers(workflow, file, delivery.event, delivery.payload)) await start(file, delivery);
    }
  }

  sandbox.webhooks.listeners.push((delivery) => {
    if (delivery.payload.repository.id === repo.id) hub.inBackground(runner.add(() => dispatch(delivery)));
  });
  // The bot's job waits for this one, so it cannot queue behind it.
  repo.onRerun = (run) => hub.inBackground(start(run.file, deliveries.get(run)));
  const schedule = () => runner.add(() => dispatch({ event: "schedule", payload: { sender: { login: "admin" } } }));
  return Object.assign(ended, { schedule });
}

function uploaded(folder) {
  const filesIn = (name) =>
    readdirSync(join(folder, name)).map((file) => [file, readFileSync(join(folder, name, file), "utf8")]);
  const names = readdirSync(join(folder, "..")).includes("artifacts") ? readdirSync(folder) : [];
  return Object.fromEntries(names.map((name) => [name, Object.fromEntries(filesIn(name))]));
}
