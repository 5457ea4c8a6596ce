import type { Markdown } from "../../core/wanted.ts";
import { isMet, type Result } from "../../spec/score.ts";
import { clip } from "../../thread/markdown.ts";
import { blocks, code, details, fence, join, list, md, table } from "../../thread/safe-text.ts";
import { describeAcceptance } from "./judge.ts";
import type { Judgement, Verdict } from "./types.ts";

const ICONS: { readonly [result in Result]: string } = { proved: "✅", accepted: "☑️", unproven: "⚠️", failed: "❌" };
const MAX_OUTPUT = 4_000;

export type Setting = {
  /** Absent in a terminal, where the change is the working tree and nobody can accept. */
  readonly commit?: string;
  readonly usesModel: boolean;
};

export function headline({ state, criteria, blockers }: Verdict, commit?: string): string {
  const at = commit === undefined ? "" : ` at \`${commit.slice(0, 7)}\``;
  const [first] = blockers;
  if (state === "neutral") return `No contract applies${at}`;
  if (state === "pending") return `Not judged yet${at}`;
  if (first?.id === "evidence") return `No usable evidence${at}`;
  if (first && ["lint", "build", "test"].includes(first.id)) return `The ${first.id} step fails${at}`;
  if (criteria.length === 0)
    return first ? `A maintainer must accept this change${at}` : `Checks pass${at}; no criterion is due`;

  const met = criteria.filter(({ result }) => isMet(result));
  const verb = met.every(({ result }) => result === "proved") ? "proved" : "met";
  const count = `${met.length} of ${criteria.length} ${criteria.length === 1 ? "criterion" : "criteria"} ${verb}${at}`;
  if (state === "success") return count;
  return met.length < criteria.length
    ? `${count}: ${criteria.length - met.length} to go`
    : `${count}, but it needs a maintainer`;
}

export function verdictText(verdict: Verdict, setting: Setting): Markdown {
  const { criteria, blockers, waivers } = verdict;
  const isJudged = criteria.some(({ result, next }) => isMet(result) || next !== undefined);
  const row = (criterion: Judgement) => [
    md`${ICONS[criterion.result]} ${criterion.result}`,
    md`**${labelOf(criterion, criteria)}** ${clip(criterion.text, 300)}`,
    criterion.basis,
  ];
  return blocks(
    md`### ${headline(verdict, setting.commit)}`,
    list(blockers.map(({ text }) => `${text}.`)),
    isJudged && table(["Result", "Criterion", "Evidence"], criteria.map(row)),
    list(waivers.map((waiver) => md`Waived ${code(waiver.target)}, ${describeAcceptance(waiver)}`)),
    nextStep(verdict, setting),
    ...blockers.map(
      ({ id, output }) => !!output && details(`Output of the ${id} step`, fence(output.slice(-MAX_OUTPUT))),
    ),
    isJudged && method(verdict, setting),
  );
}

function nextStep({ state, criteria, blockers }: Verdict, { commit }: Setting): Markdown | undefined {
  if (state === "success" || state === "neutral") return undefined;
  const steps = [
    ...blockers,
    ...criteria.map((criterion) => ({ ...criterion, id: labelOf(criterion, criteria) })),
  ].filter(({ next }) => next !== undefined);
  const target = steps.length === 1 ? steps[0]?.id : "ID";
  const waive =
    commit !== undefined && state === "failure" && md`have a maintainer comment ${code(`/tl accept ${target} REASON`)}`;
  if (steps.length === 1) return md`**Next:** ${join([steps[0]?.next, waive], ", or ")}.`;
  return blocks(md`**Next:**`, list(steps.map(({ id, next }) => md`${code(id)}: ${next}`)), waive && md`Or ${waive}.`);
}

function method({ score }: Verdict, { usesModel }: Setting): Markdown {
  return details(
    `Score ${score.toFixed(2)}${usesModel ? "" : " · no model was used"}`,
    join(
      [
        "A new criterion is proved by a test that fails without the change and passes with it. Essential criteria count twice.",
        usesModel
          ? "A model read the tests to tie them to criteria."
          : "Tests were tied to criteria by the tags in their names.",
      ],
      " ",
    ),
  );
}

/** The short id, unless criteria of several goals are due. */
function labelOf({ id, tag }: Judgement, all: readonly Judgement[]): string {
  return all.filter((other) => other.id === id).length > 1 ? tag : id;
}
