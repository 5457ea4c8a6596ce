import type { Ports } from "../../config/ports.ts";
import { type File, readReported } from "../../core/repo.ts";
import { tagsIn } from "../../core/tags.ts";
import { isProse, testFileMatcher } from "../../ecosystems/test-files.ts";
import { type Evidence, nameOf, type TestRun } from "../../evidence/evidence.ts";
import { wordingOf } from "../../spec/criteria.ts";
import { clip } from "../../thread/markdown.ts";
import { findInFile } from "./citations.ts";
import { type Proof, testResultFor } from "./results.ts";
import type { Review } from "./review/index.ts";
import type { Due, Judgement, Note, Place, Submission, Tie } from "./types.ts";

type Cited = Note & { readonly place: Place };

function evidenceOf({ contract }: Submission): Pick<Evidence, "tests" | "probes" | "changesProduct"> {
  return contract?.evidence.state === "found" ? contract.evidence.evidence : { tests: [] };
}

function tieByTags(due: readonly Due[], tests: readonly TestRun[]): Tie[] {
  return due.flatMap(({ tag }) =>
    tests.filter((test) => tagsIn(nameOf(test)).includes(tag)).map((test) => ({ tag, test })),
  );
}

export async function judgeCriteria(submission: Submission, review: Review, { config }: Ports): Promise<Judgement[]> {
  const { contract, changes, head } = submission;
  const due = contract?.due ?? [];
  const isTestFile = testFileMatcher(config.checks.testFiles);
  const evidence = evidenceOf(submission);
  const tagged = tieByTags(due, evidence.tests);
  const usesModel = review.by === "model";
  const files = await readReported(
    head,
    [...review.ties, ...tagged].flatMap(({ test }) => test.file ?? []),
  );

  const cited: Cited[] = [];
  for (const note of review.notes.filter(({ kind }) => kind === "supports" || kind === "contradicts")) {
    const place = await findInFile(
      note,
      head,
      [...files, ...changes].map(({ path }) => path),
    );
    if (place) cited.push({ ...note, place });
  }

  const byHand = (submission.ties ?? [])
    .filter(({ tag, wording }) => due.some((one) => one.tag === tag && wordingOf(one) === wording))
    .flatMap(({ tag, test: name, by }) =>
      evidence.tests.filter((test) => nameOf(test) === name).map((test) => ({ tag, test, by })),
    );
  // A model may turn down a tagged test that passes, but it cannot overlook one that does not.
  const found = usesModel
    ? [...review.ties, ...tagged.filter(({ test }) => test.after !== "passed" || test.isFlaky)]
    : tagged;
  const proof: Proof = {
    ties: [...byHand, ...found],
    usesModel,
    paths: changes.map(({ path }) => path),
    changesSource: evidence.changesProduct ?? changes.some(({ path }) => !isTestFile(path) && !isProse(path)),
    probes: evidence.probes,
  };
  const acceptsSupport = config.verdict.minimumEvidence === "supported";
  return due.map((criterion) => {
    const { test, ...tested } = testResultFor(criterion, proof);
    const byTests = {
      ...criterion,
      ...tested,
      tiedBy: byHand.find(({ tag }) => tag === criterion.tag)?.by,
      isMet: tested.result === "proved",
      place: test && placeOf(test, files),
    };
    const readings = cited.filter((reading) => reading.about === criterion.tag);
    const judgement = withReadings(byTests, readings, acceptsSupport);
    if (judgement.isMet) return judgement;
    const { provedBy } = testResultFor(criterion, { ...proof, ties: [...proof.ties, ...tagged] });
    return { ...judgement, doubtedProof: provedBy };
  });
}

/** With the structure in doubt nothing is proved and no model is asked, but a tagged test that fails is named. */
export function unjudged(submission: Submission): Judgement[] {
  const due: readonly Due[] = submission.contract?.due ?? [];
  const proof = {
    ties: tieByTags(due, evidenceOf(submission).tests),
    usesModel: false,
    paths: [],
    changesSource: false,
    probes: undefined,
  };
  return due.map((criterion) => {
    const { test: _, ...tested } = testResultFor(criterion, proof);
    return {
      ...criterion,
      isMet: false,
      ...(tested.result === "failed" ? tested : { result: "unproven", basis: "not judged yet" }),
    };
  });
}

function withReadings(judgement: Judgement, readings: readonly Cited[], acceptsSupport: boolean): Judgement {
  const describe = ({ place, text }: Cited) => `\`${place.path}:${place.line}\`: ${clip(text, 240)}`;
  const against = readings.find(({ kind }) => kind === "contradicts");
  if (judgement.kind === "manual" || judgement.result === "failed") return judgement;
  if (against)
    return {
      ...judgement,
      result: "failed",
      isMet: false,
      basis: describe(against),
      place: against.place,
      next: `mend \`${against.place.path}\``,
      provedBy: undefined,
    };

  const [support] = readings;
  if (!support || judgement.result === "proved") return judgement;
  if (judgement.kind === "inspect" || acceptsSupport)
    return { ...judgement, result: "supported", isMet: true, basis: describe(support), next: undefined };
  return { ...judgement, result: "supported", basis: `${describe(support)} But ${judgement.basis}.` };
}

function placeOf({ file, titles }: TestRun, files: readonly File[]): Place | undefined {
  const lines = files.find(({ path }) => path === file)?.text.split("\n") ?? [];
  const index = lines.findIndex((line) => line.includes(titles.at(-1) ?? ""));
  return file === undefined || lines.length === 0 ? undefined : { path: file, line: Math.max(1, index + 1) };
}
