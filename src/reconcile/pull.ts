import { CONFIG_PATH } from "../config/schema.ts";
import { pathsOf } from "../core/change.ts";
import { UserError } from "../core/errors.ts";
import { LABEL } from "../core/labels.ts";
import { changesOf, type Pull } from "../github/pulls.ts";
import { EXHAUSTED } from "../spec/attempts.ts";
import { VERDICT, verdictEvent } from "../spec/outcome.ts";
import { recovered, standDown } from "../stages/recovery/index.ts";
import { accept } from "../stages/verdict/acceptance.ts";
import { openEscalation } from "../thread/escalations.ts";
import { hashOf } from "../thread/hash.ts";
import { blocks, md } from "../thread/safe-text.ts";
import { latestEvent } from "../thread/thread.ts";
import { apply } from "./apply.ts";
import { type Binding, bindingsOf, boundIssues, recordedIssues } from "./binding.ts";
import { type Handlers, withCommands } from "./commands.ts";
import { evaluate, hasFinalVerdict, pending } from "./evaluate.ts";
import { isHalted } from "./halt.ts";
import type { Pass } from "./pass.ts";
import { pullsSharing, withholdPass } from "./shared-commit.ts";
import { standing } from "./standing.ts";
import type { Proposal } from "./submission.ts";
import { endNotice, work } from "./work.ts";

export async function passOverPull(pass: Pass, pull: Pull & { readonly changedFiles: number }): Promise<void> {
  const changes = await changesOf(pass.github, pull.number);
  const proposal = { pull, changes, isDiffComplete: changes.length >= pull.changedFiles };
  pass.owner = pull.author?.login;
  const recordsOf = () => hashOf(pass.thread.posts.map(({ record }) => record));
  const recordsBefore = recordsOf();
  // Until its bindings are read, and if it has none left, these issues lead to the goals that it concerns.
  let goals = recordedIssues(pass.thread);

  await withCommands(pass, pullHandlers(pass, proposal), async () => {
    if (pull.state !== "open") await apply(pass, standDown(pass.thread, `The pull request is ${pull.state}.`));
    if (pull.state === "closed") {
      for (const { number } of await pullsSharing(pass, pull.head.commit)) pass.wakes.add(number);
      return endNotice(pass);
    }
    try {
      const bindings = await bindingsOf(pass.github, pull, pass.thread, (await pass.settings()).base.repo);
      if (bindings.length > 0) goals = bindings.map(({ goal }) => goal);
      await (bindings.length > 0 ? holdToContract(pass, proposal, bindings) : guardOnly(pass, proposal));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      pass.obstacle = error.message;
    }
    if (pull.state === "merged" && latestEvent(pass.thread, verdictEvent)?.state === "success")
      await apply(pass, recovered(pass.thread));
    if (pass.obstacle !== undefined && !pass.verdict && pull.state === "open")
      await withholdPass(pass, { ...pending(pull, "It cannot be judged"), summary: md`${pass.obstacle}` });
  });
  // A goal wakes its open pull requests too, so one that has no news must not wake it back.
  if (pull.state !== "open" || recordsOf() !== recordsBefore) for (const goal of goals) pass.wakes.add(goal);
}

/** A config that cannot be read may be one that requires a contract, so then only its own repair is judged. */
async function guardOnly(pass: Pass, proposal: Proposal): Promise<void> {
  if (proposal.pull.state !== "open") return;
  const { error } = await pass.settings();
  if (error !== undefined && !pathsOf(proposal.changes).includes(CONFIG_PATH)) throw new UserError(error);
  await evaluate(pass, proposal, []);
}

async function holdToContract(pass: Pass, proposal: Proposal, bindings: readonly Binding[]): Promise<void> {
  const { pull } = proposal;
  pass.owner = bindings[0]?.owner ?? pass.owner;
  const issues = bindings.map(({ issue }) => issue);
  if (hashOf(issues) !== hashOf(recordedIssues(pass.thread))) pass.journal.push({ type: "bound", issues });
  if (await hasFinalVerdict(pass, pull)) return endNotice(pass);
  if ((await isHalted(pass)) && !mayStillGoGreen(pass)) return waitForAPerson(pass, pull);
  await work(pass, () => evaluate(pass, proposal, bindings));
}

/** A binding lasts only once it is recorded, so a pull request that is halted before any verdict gets a comment too. */
async function waitForAPerson(pass: Pass, pull: Pull): Promise<void> {
  await apply(pass, [pending(pull, "Waiting for a person")]);
  if (pass.thread.posts.length > 0) return;
  await apply(pass, [{ kind: "comment", key: VERDICT, text: blocks(md`### Not judged yet`, standing(pass)) }]);
}

function pullHandlers(pass: Pass, { pull, changes }: Proposal): Handlers {
  return {
    // The request counts once it is recorded, and before the first verdict there is no record to hold it.
    verify: () => (pass.thread.posts.length > 0 ? [] : [{ kind: "wake", item: pull.number }]),
    accept(command) {
      const { thread, github } = pass;
      const events = accept(command, {
        thread,
        changes,
        author: pull.author?.login,
        ...boundIssues(github, pull, thread),
      });
      return typeof events === "string" ? events : [{ kind: "comment", key: VERDICT, events }];
    },
  };
}

/** Running out of attempts stops the spending, and without a model a verdict costs nothing. */
function mayStillGoGreen({ provider, thread, item }: Pass): boolean {
  return !provider && openEscalation(thread)?.cause === EXHAUSTED && !item.labels.has(LABEL.paused);
}
