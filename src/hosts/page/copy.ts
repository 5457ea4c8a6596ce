import { basename } from "node:path";
import { DEFAULT_CONFIG } from "../../config/read.ts";
import { UserError } from "../../core/errors.ts";
import { lendInstalled } from "../../runner/copy.ts";
import { commitOf, git } from "../../runner/git.ts";
import { moveBranch } from "../../sandbox/branches.ts";
import { git as sandboxGit } from "../../sandbox/git.ts";
import { isPull } from "../../sandbox/state.ts";
import { checksJob, type LocalGitHub } from "../demo/local-github.ts";

/** Whatever the repository's config says, the copy has one base branch and one checks workflow. */
export const OVERRIDES = {
  THROUGHLINE_BASE_BRANCH: "main",
  THROUGHLINE_CHECKS_WORKFLOW: DEFAULT_CONFIG.checks.workflow,
};

/** What the name of a branch begins with once it is pushed to the copy. */
export const YOURS = "yours/";

export type Copy = Awaited<ReturnType<typeof copyRepository>>;

/** Puts the commit that is checked out at `root` on the sandbox, as `main`. The user's repository is only ever read. */
export async function copyRepository({ sandbox }: LocalGitHub, root: string) {
  const repo = await sandbox.createRepository("local", basename(root).replace(/[^\w-]/g, "-"));
  const you = sandbox.person(repo, "you", "admin");
  const take = async (ref: string, branch: string) => {
    await sandboxGit(repo.gitDir, ["fetch", "--quiet", "--no-tags", "--update-shallow", root, ref]);
    await moveBranch(repo, you.user, branch, await commitOf(repo.gitDir, "FETCH_HEAD"), true);
  };
  const branches = async () =>
    (await git(root, "for-each-ref", "--sort=-committerdate", "--format=%(refname:lstrip=2)", "refs/heads"))
      .split("\n")
      .filter(Boolean);

  await commitOf(root, "HEAD");
  await take("HEAD", repo.defaultBranch);
  repo.jobs.set(OVERRIDES.THROUGHLINE_CHECKS_WORKFLOW, async (event) => {
    await lendInstalled(root, event.checkout);
    return checksJob(event);
  });

  return {
    repo,
    you,
    branches,
    /** Resolves to the branch's pull request, which is opened if there is none. */
    async push(name: string, body: string): Promise<number> {
      if (!(await branches()).includes(name)) throw new UserError(`Your repository has no branch "${name}".`);
      const head = YOURS + name;
      await take(`refs/heads/${name}`, head);
      const open = repo.issues
        .filter(isPull)
        .find(({ pull, closedAt }) => pull.head.branch === head && closedAt === null);
      if (open && body !== "") await you.edit(open.number, { body });
      return open?.number ?? you.openPull({ title: name, body, head });
    },
  };
}
