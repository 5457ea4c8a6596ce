import { posix } from "node:path";
import type { Repo } from "../core/repo.ts";
import { isOurs } from "../github/accounts.ts";
import { repoAt } from "../github/files.ts";
import { readIssue } from "../github/issues.ts";
import { changesOf, type Pull } from "../github/pulls.ts";
import { type Agreement, findFolder, readAgreement, type Sealed } from "../spec/agreement.ts";
import { withPlannedFiles } from "../spec/amendment.ts";
import { goalOfBranch, isSpecBranch, SPECS_FOLDER } from "../spec/names.ts";
import { judgeSpecPull } from "../stages/verdict/spec-pull.ts";
import { wakePullsUnder } from "./affected.ts";
import { withCommands } from "./commands.ts";
import { needsText } from "./goal-commands.ts";
import type { Pass } from "./pass.ts";
import { publishCheck } from "./shared-commit.ts";

/** The goal writes to its spec pull request's branch. The pull request's own pass only checks it. */
export async function passOverSpecPull(pass: Pass, pull: Pull, goal: number): Promise<void> {
  const { github } = pass;
  pass.wakes.add(goal);
  await withCommands(
    pass,
    {
      verify: () => [],
      revise: ({ remark }) => (pull.state === "open" ? needsText(remark.body) : "This spec is no longer open."),
    },
    async () => {
      const goalIssue = pull.state === "merged" ? await readIssue(github, goal) : undefined;
      if (goalIssue) await wakePullsUnder(pass, goalIssue);
      if (pull.state !== "open") return;
      const inForce = await sealedFor(pass, goal);
      const agreement = await readSpecPull(pass, goal, repoAt(github, pull.head.commit), inForce);
      const changes = await changesOf(github, pull.number);
      const wasJustMerged =
        agreement.state === "sealed" &&
        agreement.contract.sources === inForce?.contract.sources &&
        changes.some(({ path }) => path === `${agreement.folder}/spec.md` || path === `${agreement.folder}/plan.md`);
      if (!wasJustMerged) await publishCheck(pass, judgeSpecPull(pull.head.commit, agreement, changes, inForce));
    },
  );
}

export async function readSpecPull(pass: Pass, goal: number, head: Repo, inForce?: Sealed): Promise<Agreement> {
  const { base } = await pass.settings();
  const [before, after] = [await base.repo.paths(), await head.paths()];
  const added = after.find((path) => path.startsWith(`${SPECS_FOLDER}/${goal}-`) && !before.includes(path));
  const folder =
    (await findFolder(head, goal)) ?? (added === undefined ? `${SPECS_FOLDER}/${goal}` : posix.dirname(added));
  return readAgreement(head, folder, inForce ? withPlannedFiles(base.repo, inForce.plan) : base.repo);
}

/** A person may open the pull request for our branch, but only an amendment's can change a contract that is in force. */
export async function goalOfSpecPull(pass: Pass, pull: Pull): Promise<number | undefined> {
  const goal = pull.isFork ? undefined : goalOfBranch(pull.head.branch);
  if (goal === undefined || isOurs(pass.github, pull.author) || pull.state !== "open") return goal;
  return isSpecBranch(pull.head.branch) && (await sealedFor(pass, goal)) ? undefined : goal;
}

async function sealedFor(pass: Pass, goal: number): Promise<Sealed | undefined> {
  const { repo } = (await pass.settings()).base;
  const folder = await findFolder(repo, goal);
  const agreement = folder === undefined ? undefined : await readAgreement(repo, folder);
  return agreement?.state === "sealed" ? agreement : undefined;
}
