import type { Ports } from "../../config/ports.ts";
import { AXES } from "../../core/axes.ts";
import type { Evidence } from "../../evidence/evidence.ts";
import { audit } from "./audit.ts";
import { findInDiff } from "./citations.ts";
import type { Diff } from "./diffs.ts";
import { fingerprintOf, namesOf } from "./fingerprint.ts";
import type { Review } from "./review/index.ts";
import type { Appraisal, Blocker, DueWork, Note } from "./types.ts";

const NOTABLE_DRIFT = 0.3;

type Appraised = {
  readonly appraisal: Appraisal;
  readonly blockers: readonly Blocker[];
  readonly warnings: readonly string[];
};

/** Goal alignment, guardrails, drift and the audit. */
export function appraise(
  contract: DueWork,
  evidence: Evidence | undefined,
  all: readonly Diff[],
  { by, notes, sources, unplanned }: Review,
  { config }: Ports,
): Appraised {
  const { required, tools } = config.audit;
  const [usesModel, isInDoubt] = [by === "model", by === "doubt"];
  const justified = notes.filter(({ kind }) => kind === "needed").flatMap((note) => findInDiff(note, all)?.path ?? []);
  const strays = unplanned.filter(({ path, patch }) => patch !== "" && !justified.includes(path));
  const isMeasurable = usesModel || contract.plannedFiles.length > 0;
  const alignment = isMeasurable ? 1 - shareOf(strays.length, sources.length) : undefined;
  const strayText = `Neither the plan nor the goal accounts for ${namesOf(strays)}`;
  const isAstray = usesModel && strays.length > 1 && (alignment ?? 1) < config.verdict.goalAlignmentThreshold;

  const broken = brokenGuardrails(contract, notes, all);
  const { entities, unknown } = entitiesIn(contract, notes, sources);
  const drift =
    0.5 * (1 - (alignment ?? 1)) +
    0.3 * shareOf(broken.length, contract.guardrails.length) +
    0.2 * shareOf(unknown.length, entities.length);
  const retrospective = [
    ...(isMeasurable && strays.length > 0
      ? [`${strayText}. If the goal needs that, the plan missed it; if not, it belongs in another pull request.`]
      : []),
    ...(broken.length > 0
      ? [
          `${broken.length} of ${contract.guardrails.length} guardrails are broken. If they stand in the way of the goal, change the plan first.`,
        ]
      : []),
    ...(unknown.length > 0
      ? [`The spec does not know ${unknown.map((name) => `\`${name}\``).join(", ")}. The work may have outgrown it.`]
      : []),
  ];

  const audited = audit({
    evidence,
    diffs: all,
    notes: usesModel ? notes : undefined,
    required,
    configured: AXES.filter((axis) => tools[axis]),
  });
  const fingerprint = (diffs: readonly Diff[]) => fingerprintOf(diffs.map(({ change }) => change));
  return {
    appraisal: {
      alignment,
      drift,
      retrospective: drift > NOTABLE_DRIFT ? retrospective : [],
      axes: audited.axes,
      findings: audited.findings,
      uncheckedGuardrails: usesModel ? 0 : contract.guardrails.length - broken.length,
    },
    blockers: [
      ...broken,
      ...(isInDoubt
        ? [
            {
              id: "review",
              text: "The model's review was hedged or cited nothing, twice",
              next: "comment `/tl verify` for another review",
              fingerprint: fingerprint(all),
            },
          ]
        : []),
      ...(isAstray
        ? [
            {
              id: "alignment",
              text: strayText,
              next: "move those changes to another pull request",
              fingerprint: fingerprint(strays),
            },
          ]
        : []),
      ...audited.blockers,
    ],
    warnings:
      isMeasurable && strays.length > 0 && !isAstray && !isInDoubt
        ? [usesModel ? strayText : `The plan does not name ${namesOf(strays)}`]
        : [],
  };
}

function brokenGuardrails({ guardrails }: DueWork, notes: readonly Note[], diffs: readonly Diff[]): Blocker[] {
  return guardrails.flatMap((text, number) => {
    const claims = notes.filter(({ kind, about }) => kind === "guardrail" && Number.parseInt(about, 10) === number + 1);
    const [place] = claims.flatMap((claim) => findInDiff(claim, diffs) ?? []);
    if (!place) return [];
    const fingerprint = fingerprintOf(diffs.filter(({ path }) => path === place.path).map(({ change }) => change));
    const where = `\`${[place.path, place.line].filter(Boolean).join(":")}\``;
    return [
      {
        id: `guardrail-${number + 1}`,
        text: `${where} breaks the guardrail “${text.replace(/\.$/, "")}”`,
        next: "keep to it",
        fingerprint,
      },
    ];
  });
}

function entitiesIn({ ontology }: DueWork, notes: readonly Note[], sources: readonly Diff[]) {
  const known = ontology.join("\n").toLowerCase();
  const isAdded = (name: string) =>
    name.trim() !== "" && sources.some(({ added }) => [...added.values()].some((line) => line.includes(name)));
  const entities = [
    ...new Map(
      notes.filter(({ kind }) => kind === "entity").map(({ about: name, text: knownAs }) => [name, { name, knownAs }]),
    ).values(),
  ].filter(({ name }) => isAdded(name));
  const unknown = entities
    .filter(({ name, knownAs }) => !known.includes((knownAs.trim() || name).toLowerCase()))
    .map(({ name }) => name);
  return { entities, unknown };
}

function shareOf(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}
