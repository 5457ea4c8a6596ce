import { describeProblem } from "../../core/problem.ts";
import { rolePath } from "../../core/role.ts";
import type { Wanted, WantedCheck } from "../../core/wanted.ts";
import { readRole } from "../../model/library.ts";
import { readProposed, sealedIn } from "../../spec/spec-folder.ts";
import { judgeSpecPull, validityCheck } from "../../stages/verdict/spec-pull.ts";
import { sharedCheck } from "./check.ts";
import type { OwnPullFacts } from "./facts.ts";

/** A goal writes to the branch of its spec, its amendment or a role. The pull request's own pass only checks it. */
export async function decideOwnPull(facts: OwnPullFacts): Promise<Wanted[]> {
  if (facts.pull.state !== "open") return facts.affected.map((item) => ({ kind: "wake", item }));
  const check = await (facts.kind === "spec-pull" ? checkOfSpec(facts, facts.goal) : checkOfRole(facts));
  return check ? sharedCheck(facts.pull, check, facts.sharing) : [];
}

async function checkOfSpec(
  { pull, head, changes, settings }: OwnPullFacts,
  goal: number,
): Promise<WantedCheck | undefined> {
  const inForce = await sealedIn(settings.base.repo, goal);
  const specFolder = await readProposed(goal, head, settings.base.repo, inForce);
  const wasJustMerged =
    specFolder.state === "sealed" &&
    specFolder.contract.sources === inForce?.contract.sources &&
    changes.some(({ path }) => path === `${specFolder.folder}/spec.md` || path === `${specFolder.folder}/plan.md`);
  return wasJustMerged ? undefined : judgeSpecPull(pull.head.commit, specFolder, changes, inForce);
}

async function checkOfRole({ pull, head, changes }: OwnPullFacts): Promise<WantedCheck> {
  const faults: string[] = [];
  for (const { path } of changes) {
    const { value, problems } = readRole((await head.read(path)) ?? "");
    faults.push(...problems.map((problem) => describeProblem(path, problem)));
    if (value && path !== rolePath(value.name)) faults.push(`\`${path}\` must be \`${rolePath(value.name)}\`.`);
  }
  return validityCheck(pull.head.commit, "role", faults);
}
