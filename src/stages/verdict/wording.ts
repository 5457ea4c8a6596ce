import type { Markdown } from "../../core/wanted.ts";
import { CHECK_NAMES, MAX_UNNOTICED, type Mutants, nameOf, UNNOTICED } from "../../evidence/evidence.ts";
import { type Result, tallyOf } from "../../spec/score.ts";
import { clip } from "../../thread/markdown.ts";
import { blocks, code, details, fence, join, list, md, type Part, table } from "../../thread/safe-text.ts";
import { describeAcceptance } from "./acceptance.ts";
import { challengesText } from "./challenges/wording.ts";
import { count, reportHeadline, reportText } from "./report-wording.ts";
import { type Appraisal, type Finding, type Judgement, NOT_RUN, type Verdict } from "./types.ts";

const ICONS: { readonly [result in Result]: string } = {
  proved: "✅",
  supported: "📎",
  accepted: "☑️",
  unproven: "⚠️",
  failed: "❌",
};
const TAG_IS_A_CLAIM =
  "No model was used, so each tag is its author's claim: read the test to see that it fits its criterion.";
const MAX_OUTPUT = 4_000;
const MAX_UNTIED_SHOWN = 5;
const MAX_MAJORS_SHOWN = 5;
const MAX_FINDINGS_FOLDED = 100;

export type Setting = {
  /** Absent in a terminal, where the change is the working tree and nobody can accept. */
  readonly commit?: string;
  readonly usesModel: boolean;
  readonly tokens: number;
};

export function headline({ state, criteria, blockers, report, appraisal }: Verdict, commit?: string): string {
  const at = commit === undefined ? "" : ` at \`${commit.slice(0, 7)}\``;
  const [first] = blockers;
  if (state === "neutral" && report?.evidence.state === "found")
    return `${reportHeadline(report.evidence.evidence)}${commit === undefined ? "" : ` (\`${commit.slice(0, 7)}\`)`}`;
  if (state === "neutral") return `No contract applies${report ? ", and there is no report yet" : ""}${at}`;
  if (state === "pending") return `Not judged yet${at}`;
  if (first?.id === "evidence") return `No usable evidence${at}`;
  if (first?.id === NOT_RUN) return `The checks could not be run${at}`;
  if (first && CHECK_NAMES.some((name) => name === first.id)) return `The ${first.id} step fails${at}`;
  const majors = appraisal?.findings.filter(({ isMajor, isGating }) => isMajor && !isGating).length ?? 0;
  const doubt = majors > 0 ? `, but the review has ${count(majors, "major finding")} that no test has reproduced` : "";
  if (criteria.length === 0)
    return first ? `This change is blocked${at}` : `Checks pass${at}; no criterion is due${doubt}`;

  const unmet = criteria.filter(({ isMet }) => !isMet).length;
  const tally = `${tallyOf(criteria)}${at}`;
  if (state === "success") return tally + doubt;
  return unmet > 0 ? `${tally}: ${unmet} to go` : `${tally}, but it is blocked`;
}

export function verdictText(verdict: Verdict, setting: Setting): Markdown {
  const { criteria, blockers, warnings, waivers, appraisal, mutants, report } = verdict;
  const evidence = report?.evidence.state === "found" ? report.evidence.evidence : undefined;
  const obstacles = [...blockers, ...(report?.failures ?? [])];
  // The headline and the report say all of a broken old test.
  const concerns = report?.concerns.filter(({ diff }) => !diff) ?? [];
  const isJudged = criteria.some(({ isMet, next }) => isMet || next !== undefined);
  const majors = appraisal?.findings.filter(({ isMajor }) => isMajor).slice(0, MAX_MAJORS_SHOWN) ?? [];
  const rest = appraisal?.findings.filter((finding) => !majors.includes(finding)) ?? [];
  // The next step comes before anything of unbounded length, so that it survives a cut.
  return blocks(
    md`### ${headline(verdict, setting.commit)}`,
    list([...obstacles, ...concerns].map(({ text }) => `${text}.`)),
    isJudged && criteria.length <= 12 && criteriaTable(criteria),
    nextStep(verdict, setting),
    offerToTie(criteria, verdict, setting),
    challengesText(verdict.challenged, criteria),
    ...obstacles.map(({ config }) => !!config && fence(clip(config, MAX_OUTPUT))),
    ...blockers.map(({ diff }) => !!diff && !evidence && fence(clip(diff, MAX_OUTPUT), "diff")),
    isJudged && criteria.length > 12 && criteriaTable(criteria),
    evidence && reportText(evidence),
    adviceText(verdict, setting),
    list([
      ...majors.map(findingText),
      ...[...warnings, ...(report?.notes ?? [])].map((warning) => md`Note: ${warning}.`),
      ...waivers.map((waiver) => md`Waived ${code(waiver.target)}, ${describeAcceptance(waiver)}`),
    ]),
    !setting.usesModel && criteria.some(({ result, tiedBy }) => result === "proved" && !tiedBy) && TAG_IS_A_CLAIM,
    mutantsText(mutants),
    !!appraisal?.retrospective.length &&
      blocks(md`**This has drifted from its plan (${appraisal.drift.toFixed(2)}).**`, list(appraisal.retrospective)),
    ...obstacles.map(
      ({ id, output }) =>
        !!output?.trim() &&
        details(id === NOT_RUN ? "Output" : `Output of the ${id} step`, fence(output.slice(-MAX_OUTPUT))),
    ),
    appraisal && figures(verdict, appraisal, setting),
    rest.length > 0 &&
      details(
        `${rest.length} more finding${rest.length === 1 ? "" : "s"}`,
        list(rest.slice(0, MAX_FINDINGS_FOLDED).map(findingText)),
      ),
  );
}

function criteriaTable(criteria: readonly Judgement[]): Markdown {
  const rows = criteria.map(({ result, tag, text, basis, tiedBy }) => [
    md`${ICONS[result]} ${result}`,
    md`**${tag}** ${clip(text, 300)}`,
    md`${basis}${tiedBy !== undefined && md` (tied by ${code(tiedBy)})`}`,
  ]);
  return table(["Result", "Criterion", "Evidence"], rows);
}

function adviceText(verdict: Verdict, setting: Setting): Part {
  const { advice = [] } = verdict.report ?? {};
  if (advice.length === 0) return undefined;
  return blocks(
    md`**The issue's criteria, as advice:** ${tallyOf(advice)}.`,
    criteriaTable(advice),
    offerToTie(advice, verdict, setting),
    md`Someone with write access can make them binding here, with ${code("/tl approve")}.`,
  );
}

function offerToTie(criteria: readonly Judgement[], { turned = [] }: Verdict, { commit }: Setting): Part {
  const untied = criteria.find(({ isUntied, isMet }) => isUntied && !isMet);
  const used = criteria.flatMap(({ provedBy = [] }) => provedBy.map(nameOf));
  const free = turned.filter((name) => !used.includes(name));
  if (!untied || free.length === 0) return undefined;
  const [first = ""] = free;
  const names = free.slice(0, MAX_UNTIED_SHOWN).map((name) => code(clip(name, 120)));
  const command = code(`/tl tie ${untied.tag} ${clip(first.split(" › ").at(-1) ?? "", 120).replace(/…$/, "")}`);
  return md`Not tied to a criterion, but failing without this change: ${join(names, ", ")}${free.length > names.length && md` and ${free.length - names.length} more`}.${commit !== undefined && md` A maintainer can tie one, as in ${command}.`}`;
}

/** Advice, and only where there is some. */
function mutantsText(mutants: Mutants | undefined): Part {
  if (!mutants?.unnoticed.length) return undefined;
  const shown = mutants.unnoticed.slice(0, MAX_UNNOTICED);
  return blocks(
    md`**Advice.** ${UNNOTICED}:`,
    fence(clip(shown.map(({ path, line, change }) => `# ${path}:${line}\n${change}`).join("\n"), MAX_OUTPUT), "diff"),
    tallyOfMutants(mutants),
  );
}

function tallyOfMutants({ made, ran, unnoticed }: Mutants): string {
  const left = made > ran ? ` ${made - ran} more gave no result in the time allowed.` : "";
  return `Tests noticed ${ran - unnoticed.length} of ${ran} faults that were put into the changed lines.${left}`;
}

export function findingLabel({ axis, isMajor, isGating }: Finding): string {
  return `${axis}, ${isMajor ? "major" : "minor"}${isGating ? "" : ", advice"}`;
}

function findingText(finding: Finding): Part {
  return md`${code([finding.path, finding.line].filter(Boolean).join(":"))} (${findingLabel(finding)}) ${finding.message}`;
}

function nextStep({ state, criteria, blockers, report }: Verdict, { commit }: Setting): Markdown | undefined {
  const [advised] = [...(report?.concerns ?? []), ...(report?.failures ?? [])];
  if (state === "neutral" && advised) return md`**Next:** ${advised.next}. This report blocks nothing.`;
  if (state === "success" || state === "neutral") return undefined;
  const steps = [...blockers, ...criteria.map((criterion) => ({ ...criterion, id: criterion.tag }))].filter(
    ({ next }) => next !== undefined,
  );
  const target = steps.length === 1 ? steps[0]?.id : "ID";
  const waive =
    commit !== undefined && state === "failure" && md`have a maintainer comment ${code(`/tl accept ${target} REASON`)}`;
  if (steps.length <= 1) return md`**Next:** ${join([steps[0]?.next, waive], ", or ")}.`;
  return blocks(
    md`**Next:**`,
    list(steps.slice(0, 12).map(({ id, next }) => md`${code(id)}: ${next}`)),
    waive && md`Or ${waive}.`,
  );
}

function figures(
  { score, mutants }: Verdict,
  { alignment, drift, axes, uncheckedGuardrails }: Appraisal,
  { usesModel, tokens }: Setting,
): Markdown {
  const summary = [
    `Score ${score.toFixed(2)}`,
    alignment !== undefined && `alignment ${alignment.toFixed(2)} · drift ${drift.toFixed(2)}`,
    axes.length > 0 && "audit",
    usesModel ? tokens > 0 && `${tokens.toLocaleString("en")} tokens` : "no model was used",
  ];
  return details(
    summary.filter(Boolean).join(" · "),
    blocks(
      join(
        [
          "A new criterion is proved by a test that fails without the change and passes with it. Essential criteria count twice.",
          usesModel && "A model read the tests to tie them to criteria.",
          !!mutants?.made && mutants.unnoticed.length === 0 && tallyOfMutants(mutants),
          uncheckedGuardrails > 0 && "Guardrails are left to the reviewer.",
        ],
        " ",
      ),
      axes.length > 0 &&
        table(
          ["Axis", "Score, of 3", "Counts"],
          axes.map(({ axis, score, isGating }) => [axis, score.toFixed(2), isGating ? "gates at 2.80" : "as advice"]),
        ),
    ),
  );
}
