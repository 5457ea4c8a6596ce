import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import PQueue from "p-queue";
import picomatch from "picomatch";
import { parse } from "yaml";
import { SETUP_NODE } from "../../src/ecosystems/node/set-up.ts";
import { ACTIONS } from "../../src/hosts/setup/workflows.ts";
import { git, listTree, readFile, withMerge } from "../../src/sandbox/git.ts";
import { finishRun, startRun } from "../../src/sandbox/workflows.ts";
import { scratch } from "../support/project.ts";

const STAND_INS = {
  "node/action.yml":
    "name: setup\ndescription: Node is there already.\nruns:\n  using: composite\n  steps:\n    - { run: 'true', shell: bash }\n",
  "upload/action.yml": `name: upload
description: Copies the file to where the sandbox collects it.
inputs: { name: { description: name }, path: { description: path } }
runs:
  using: composite
  steps:
    - run: mkdir -p "$ARTIFACTS/\${{ inputs.name }}" && cp "\${{ inputs.path }}" "$ARTIFACTS/\${{ inputs.name }}/"
      shell: bash
`,
};

/**
 * Plays GitHub Actions for a sandbox repository, with act as the runner. act ignores event filters and `permissions`,
 * and knows nothing of who caused an event, so those rules are kept here. Returns the runs as they end.
 */
export function enableActions(sandbox, repo) {
  const { hub, tokens } = sandbox;
  const { root: home } = scratch(STAND_INS);
  const runner = new PQueue({ concurrency: 1 });
  const ended = [];

  async function act(checkout, file, { event, payload }, head) {
    const workflow = parse(readFileSync(join(checkout, ".github/workflows", file), "utf8"));
    const [job] = Object.values(workflow.jobs);
    const isFork = head.repo !== repo;
    const asked = Object.entries(job.permissions ?? workflow.permissions);
    const permissions = Object.fromEntries(
      asked.map(([scope, level]) => [scope.replace("-", "_"), isFork ? "read" : level]),
    );
    const token = tokens.issue({ actor: hub.actionsBot, owner: repo.owner, permissions });
    const secrets = [["GITHUB_TOKEN", token], ...(isFork ? [] : repo.secrets)];
    const run = startRun(repo, { file, name: workflow.name, event, head, actor: hub.users.get(payload.sender.login) });

    const artifacts = join(home, "artifacts");
    rmSync(artifacts, { recursive: true, force: true });
    writeFileSync(join(home, "event.json"), JSON.stringify(payload));
    const env = {
      GITHUB_REPOSITORY: "example/shop",
      GITHUB_API_URL: hub.url,
      GITHUB_SERVER_URL: hub.url,
      ARTIFACTS: artifacts,
    };
    const { exitCode, all } = await execa(
      "act",
      [
        ...[event, "-W", `.github/workflows/${file}`, "-e", join(home, "event.json"), "--actor", payload.sender.login],
        ...["-P", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-", "--action-offline-mode"],
        ...["--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"],
        ...Object.entries({ node: SETUP_NODE, upload: ACTIONS.upload }).flatMap(([name, action]) => [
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
        env: { PATH: process.env.PATH, HOME: home, ACT_DISABLE_VERSION_CHECK: "1", npm_config_offline: "true" },
      },
    );
    tokens.revoke(token);
    const isPrivileged = Object.values(permissions).includes("write") || /secrets\./.test(JSON.stringify(job));
    ended.push({ file, event, log: all, exitCode, isPrivileged, didStart: all.includes("Run Main") });
    finishRun(repo, run, exitCode === 0 ? "success" : "failure", uploaded(artifacts));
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
    const checkout = join(home, "checkout");
    rmSync(checkout, { recursive: true, force: true });
    await git(home, ["clone", "--quiet", "--shared", "--branch", branch, repo.gitDir, checkout]);
    return act(checkout, file, delivery, { repo, branch, sha: repo.branches.get(branch) });
  }

  async function dispatch(delivery) {
    const paths = (await listTree(repo, repo.defaultBranch, true)).map(({ path }) => path);
    for (const path of paths.filter((name) => picomatch.isMatch(name, ".github/workflows/*.yml"))) {
      const { on } = parse(await readFile(repo, repo.defaultBranch, path));
      if (await triggers(on, path, delivery)) await start(path.split("/").at(-1), delivery);
    }
  }

  async function triggers(on, path, { event, payload }) {
    const filter = on[event] ?? {};
    // What GITHUB_TOKEN does starts no run but a dispatch. For a pull request it starts one that waits for approval.
    if (!(event in on) || (payload.sender.id === hub.actionsBot.id && event !== "workflow_dispatch")) return false;
    if (filter.types && !filter.types.includes(payload.action)) return false;
    if (event === "workflow_dispatch") return payload.workflow === path;
    if (event === "workflow_run") return filter.workflows.includes(payload.workflow_run.name);
    if (event === "push") {
      const changed = payload.commits.flatMap(({ added, modified, removed }) => [...added, ...modified, ...removed]);
      return (
        filter.branches.includes(payload.ref.replace("refs/heads/", "")) &&
        changed.some((name) => picomatch.isMatch(name, filter.paths, { dot: true }))
      );
    }
    if (event !== "pull_request" || filter.types) return true;
    const { base, head } = payload.pull_request;
    const changed = (await git(repo.gitDir, ["diff", "--name-only", `${base.sha}...${head.sha}`])).split("\n");
    return (
      ["opened", "synchronize", "reopened"].includes(payload.action) &&
      !changed.every((name) => picomatch.isMatch(name, filter["paths-ignore"]))
    );
  }

  sandbox.webhooks.listeners.push((delivery) => {
    if (delivery.payload.repository.id === repo.id) hub.inBackground(runner.add(() => dispatch(delivery)));
  });
  return ended;
}

function uploaded(folder) {
  const filesIn = (name) =>
    readdirSync(join(folder, name)).map((file) => [file, readFileSync(join(folder, name, file), "utf8")]);
  const names = readdirSync(join(folder, "..")).includes("artifacts") ? readdirSync(folder) : [];
  return Object.fromEntries(names.map((name) => [name, Object.fromEntries(filesIn(name))]));
}
