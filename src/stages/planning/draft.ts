import type { Ports } from "../../config/ports.ts";
import { NeedsPerson } from "../../core/errors.ts";
import { type File, readFiles } from "../../core/repo.ts";
import { folderFor } from "../../spec/agreement.ts";
import type { Brief } from "../../spec/brief.ts";
import { hashSources } from "../../spec/contract-file.ts";
import { cuesIn } from "../../spec/cues.ts";
import { readPlan, writePlan } from "../../spec/plan-file.ts";
import { readSpec, writeSpec } from "../../spec/spec-file.ts";
import type { Analysis, Plan, Spec } from "../../spec/types.ts";
import { clip } from "../../thread/markdown.ts";
import { analysisStep } from "./analysis-step.ts";
import { exploreStep } from "./explore-step.ts";
import { planFrom, planStep } from "./plan-step.ts";
import { contractText, reviewPlan } from "./review.ts";
import { specFrom, specStep } from "./spec-step.ts";
import { infeasible, planRejected, unreadableDraft } from "./wording.ts";

const PLAN_TRIES = 5;
const MAX_FILE_SHOWN = 24_000;

export type Draft = { readonly spec: Spec; readonly plan: Plan; readonly files: readonly File[] };

export async function draftAgreement(issue: number, brief: Brief, ports: Ports): Promise<Draft> {
  const spec = specFrom(await ports.ask(specStep, brief), brief, issue);
  const analysis = await analyse(spec, brief, ports);
  if (analysis.feasibility === "infeasible") throw new NeedsPerson(infeasible(analysis));
  const plan = await planUntilReviewed(spec, analysis, brief, ports);
  return sealed(spec, plan, folderFor(issue, spec.title), ports.usesModel);
}

async function analyse(spec: Spec, brief: Brief, { ask, repo }: Ports): Promise<Analysis> {
  const picked = await ask(exploreStep, { spec, paths: await repo.paths(), names: cuesIn(brief).names });
  const files = (await readFiles(repo, picked.files)).map(({ path, text }) => ({
    path,
    text: clip(text, MAX_FILE_SHOWN),
  }));
  return ask(analysisStep, { spec, files });
}

async function planUntilReviewed(spec: Spec, analysis: Analysis, brief: Brief, ports: Ports): Promise<Plan> {
  const reviews: string[][] = [];
  while (reviews.length < PLAN_TRIES) {
    const plan = planFrom(await ports.ask(planStep, { spec, analysis, brief, reviews: [...reviews] }), analysis);
    const faults = await reviewPlan(spec, plan, ports);
    if (faults.length === 0) return plan;
    reviews.push(faults);
  }
  throw new NeedsPerson(planRejected(PLAN_TRIES, reviews.at(-1) ?? []));
}

/** The contract is made from the files as they read back, which is all that later passes will have. */
function sealed(draftSpec: Spec, draftPlan: Plan, folder: string, usesModel: boolean): Draft {
  const specText = writeSpec(draftSpec, usesModel);
  const planText = writePlan(draftSpec.title, draftPlan);
  const [spec, plan] = [readSpec(specText), readPlan(planText)];
  if (!spec.value || !plan.value) throw new NeedsPerson(unreadableDraft([...spec.problems, ...plan.problems]));
  const contract = contractText(
    spec.value,
    plan.value,
    { sources: hashSources(specText, planText), version: 1 },
    usesModel,
  );
  const files = [
    { path: `${folder}/spec.md`, text: specText },
    { path: `${folder}/plan.md`, text: planText },
    { path: `${folder}/contract.md`, text: contract },
  ];
  return { spec: spec.value, plan: plan.value, files };
}
