import { NeedsPerson } from "../../core/errors.ts";
import type { File } from "../../core/repo.ts";
import { contractFor, hashSources, writeContract } from "../../spec/contract-file.ts";
import { readPlan } from "../../spec/plan-file.ts";
import { readSpec } from "../../spec/spec-file.ts";
import type { Plan, Spec } from "../../spec/types.ts";
import { unreadableDraft } from "./escalations.ts";

export type Texts = { readonly spec: string; readonly plan: string };

export type Draft = {
  readonly spec: Spec;
  readonly plan: Plan;
  readonly texts: Texts;
  readonly files: readonly File[];
};

export type Seal = { readonly version: number; readonly usesModel: boolean };

/** The contract is made from the files as they read back, which is all that later passes have. Without a seal there is none. */
export function draftFrom(folder: string, texts: Texts, seal: Seal | undefined): Draft {
  const [spec, plan] = [readSpec(texts.spec), readPlan(texts.plan)];
  if (!spec.value || !plan.value) throw new NeedsPerson(unreadableDraft([...spec.problems, ...plan.problems]));
  const files = [
    { path: `${folder}/spec.md`, text: texts.spec },
    { path: `${folder}/plan.md`, text: texts.plan },
  ];
  if (seal) {
    const review = seal.usesModel ? "passed" : "passed, by rules";
    const contract = contractFor(spec.value, plan.value, {
      version: seal.version,
      review,
      sources: hashSources(texts.spec, texts.plan),
    });
    files.push({ path: `${folder}/contract.md`, text: writeContract(contract) });
  }
  return { spec: spec.value, plan: plan.value, texts, files };
}
