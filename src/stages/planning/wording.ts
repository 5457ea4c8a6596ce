import type { Markdown } from "../../core/wanted.ts";
import { howToAnswer, type Question, questionsText } from "../../spec/questions.ts";
import { criticalPath } from "../../spec/task-graph.ts";
import type { Plan, Spec } from "../../spec/types.ts";
import { blocks, code, details, join, list, md, mention } from "../../thread/safe-text.ts";
import type { FailedTry } from "./draft.ts";
import type { Redraft } from "./redraft.ts";

const TRIES_SUMMARY = "Earlier tries at the plan";

export function pullRequestBody(
  spec: Spec,
  plan: Plan,
  owner: string,
  usesModel: boolean,
  earlierTries: Markdown | undefined,
): Markdown {
  const criteria = spec.criteria.map(({ id, text, kind, weight }) => {
    const notes = [kind !== "new" && kind, weight !== "essential" && weight].filter(Boolean).join(", ");
    return md`**${id}** ${text}${notes !== "" && md` _(${notes})_`}`;
  });
  const tasks = plan.tasks.map(
    ({ id, title, blockedBy }) =>
      md`**${id}** ${title}${blockedBy.length > 0 && md` _(after ${join(blockedBy, ", ")})_`}`,
  );
  const longest = criticalPath(plan.tasks).map(({ id }) => id);
  return blocks(
    md`The spec for #${spec.issue}. Once it is merged, pull requests for that issue are held to these criteria:`,
    list(criteria),
    spec.pins.length > 0 &&
      md`They are taken from ${join(
        spec.pins.map(({ path }) => code(path)),
        ", ",
      )}.`,
    spec.leftOut.length > 0 && blocks(md`**Left out**, so no pull request is held to it:`, list(spec.leftOut)),
    tasks.length > 1 &&
      blocks(
        md`Each task becomes a sub-issue${tasks.length > 2 && longest.length > 1 && md` (critical path: ${join(longest, " → ")})`}:`,
        list(tasks),
      ),
    spec.assumptions.length > 0 && blocks(md`Assumed, because nobody said:`, list(spec.assumptions)),
    plan.analysis.feasibility === "needs-role" &&
      md`No role here knows this domain. ${code("/tl agent")} on the issue drafts one.`,
    md`**Next:** ${mention(owner)}, merge to approve. To change something first, leave a review, or edit ${code("spec.md")} or ${code("plan.md")}: the contract follows.`,
    !usesModel && md`No model was used: the wording comes from the issue and its answers.`,
    earlierTries,
  );
}

export function triesText(tries: readonly FailedTry[]): Markdown | undefined {
  const described = tries.map(({ plan, faults }, index) =>
    blocks(
      md`**Try ${index + 1}:** ${join(
        plan.tasks.map(({ id, title }) => md`${id} ${title}`),
        "; ",
      )}`,
      list(faults),
    ),
  );
  return tries.length > 0 ? details(TRIES_SUMMARY, blocks(...described)) : undefined;
}

/** The tries stand nowhere else, so each new body takes them over from the old. */
export function triesIn(body: string): Markdown | undefined {
  const markdown = new RegExp(`<details><summary>${TRIES_SUMMARY}.*</details>`, "s").exec(body)?.[0];
  return markdown === undefined ? undefined : { markdown };
}

export function techLeadsQuestion(question: Question): Markdown {
  return blocks(md`### One question, after reading the code`, questionsText([question]), howToAnswer([question]));
}

export function awaitingReview(pull: number): Markdown {
  return blocks(
    md`### The spec is ready for review`,
    md`**Next:** read #${pull}, and merge it to approve the contract.`,
  );
}

export function editsNeedWork(pull: number, faults: readonly string[]): Markdown {
  return blocks(md`### The spec does not pass review yet`, list(faults), md`**Next:** mend that in #${pull}.`);
}

export function revisionText(outcome: Redraft & { readonly hasChanged: boolean }): Markdown {
  const { hasChanged, faults, notApplied = [] } = outcome;
  return blocks(
    hasChanged ? md`### Redrafted${notApplied.length > 0 && md` in part`}` : md`### Nothing was changed`,
    replyText(outcome),
    faults.length > 0 && blocks("It has no contract until this is mended:", list(faults)),
  );
}

export function replyText({ reply, notApplied = [] }: Redraft): Markdown {
  return blocks(notApplied.length > 0 && blocks(md`**Not applied:**`, list(notApplied)), reply);
}
