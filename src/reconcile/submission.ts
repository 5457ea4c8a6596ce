import picomatch from "picomatch";
import { type Change, pathsOf } from "../core/change.ts";
import { roleOf } from "../github/accounts.ts";
import { findEvidence } from "../github/evidence.ts";
import { mergeBaseOf, repoAt } from "../github/files.ts";
import type { Pull } from "../github/pulls.ts";
import { acceptancesIn } from "../stages/verdict/acceptance.ts";
import { obligationsOf } from "../stages/verdict/obligations.ts";
import type { Submission } from "../stages/verdict/types.ts";
import { commentsThatRan } from "../thread/commands.ts";
import { hasRole } from "../thread/rights.ts";
import type { Binding } from "./binding.ts";
import type { Pass } from "./pass.ts";

export type Proposal = { readonly pull: Pull; readonly changes: readonly Change[]; readonly isDiffComplete: boolean };

export async function submissionOf(pass: Pass, proposal: Proposal, bindings: readonly Binding[]): Promise<Submission> {
  const { github, thread } = pass;
  const { pull, changes, isDiffComplete } = proposal;
  const { config } = await pass.settings();
  const isOutsider = pull.isFork && !hasRole(await roleOf(github, pull.author), "triage");
  const { enabled, exceptAuthors, exceptPaths } = config.requireContract;
  const isExempt =
    exceptAuthors.includes(pull.author?.login ?? "") ||
    pathsOf(changes).every((path) => exceptPaths.some((glob) => picomatch.isMatch(path, glob, { dot: true })));
  return {
    contract:
      bindings.length > 0
        ? { ...obligationsOf(bindings), evidence: await findEvidence(github, pull, config.checks.workflow) }
        : undefined,
    lacksRequiredContract: enabled && bindings.length === 0 && !isExempt,
    changes,
    isDiffComplete,
    head: repoAt(github, pull.head.commit),
    start: repoAt(
      github,
      async () => (await mergeBaseOf(github, pull.base.commit, pull.head.commit)) ?? pull.base.commit,
    ),
    acceptances: acceptancesIn(thread, pull.author?.login),
    mayAskModel: !isOutsider || commentsThatRan(thread, "verify").length > 0,
  };
}
