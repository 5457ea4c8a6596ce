import { posix } from "node:path";
import { describeProblem, type Problem, type Reading, unreadable } from "../core/problem.ts";
import type { Repo } from "../core/repo.ts";
import { withPlannedFiles } from "./amendment.ts";
import { contractFor, hashSources, readContract, writeContract } from "./contract-file.ts";
import { criteriaDefects, planDefects } from "./defects.ts";
import { SPECS_FOLDER } from "./names.ts";
import { readPlan } from "./plan-file.ts";
import { readSpec } from "./spec-file.ts";
import type { Contract, Plan, Spec } from "./types.ts";

type Files = { readonly folder: string; readonly texts: { readonly spec: string; readonly plan: string } };
type Sources = Files & { readonly spec: Spec; readonly plan: Plan };

/** A goal's three files, read together. */
export type SpecFolder =
  | (Files & { readonly state: "invalid"; readonly problems: readonly string[] })
  | (Sources & { readonly state: "unsealed"; readonly contract: Contract | undefined })
  | (Sources & { readonly state: "sealed"; readonly contract: Contract });

export type Sealed = Extract<SpecFolder, { state: "sealed" }>;

/** Other tools keep numbered folders in `specs/` too, so ours is the one with a contract. */
export async function findFolder(repo: Repo, issue: number): Promise<string | undefined> {
  const contract = new RegExp(`^${SPECS_FOLDER}/${issue}-[^/]*/contract\\.md$`);
  return (await repo.paths()).find((path) => contract.test(path))?.replace(/\/contract\.md$/, "");
}

/** `base` is given while the files await approval, and holds the plan to the files that exist there. */
export async function readSpecFolder(repo: Repo, folder: string, base?: Repo): Promise<SpecFolder> {
  const specFile = await readFrom(repo, `${folder}/spec.md`, readSpec);
  const planFile = await readFrom(repo, `${folder}/plan.md`, readPlan);
  const [spec, plan] = [specFile.value, planFile.value];
  const problems = [
    ...named("spec.md", spec ? criteriaDefects(spec.criteria) : specFile.problems),
    ...named("plan.md", spec && plan ? planDefects(plan, spec.criteria, await base?.paths()) : planFile.problems),
  ];
  if (spec && !folder.startsWith(`${SPECS_FOLDER}/${spec.issue}-`)) {
    problems.push(`spec.md: it is about issue ${spec.issue}, but its folder is \`${folder}\``);
  }
  const texts = { spec: specFile.text, plan: planFile.text };
  if (!spec || !plan || problems.length > 0) return { state: "invalid", folder, texts, problems };

  const sources = hashSources(specFile.text, planFile.text);
  const contract = (await readFrom(repo, `${folder}/contract.md`, readContract)).value;
  const isSealed =
    contract && writeContract(contract) === writeContract(contractFor(spec, plan, { ...contract, sources }));
  return isSealed
    ? { state: "sealed", folder, texts, spec, plan, contract }
    : { state: "unsealed", folder, texts, spec, plan, contract };
}

const merged = new WeakMap<Repo, Map<string, Promise<SpecFolder>>>();

/** The files on a base branch, which a pass asks for at each of its steps. They are parsed once. */
export function readMerged(base: Repo, folder: string): Promise<SpecFolder> {
  const folders = merged.get(base) ?? new Map<string, Promise<SpecFolder>>();
  const reading = folders.get(folder) ?? readSpecFolder(base, folder);
  merged.set(base, folders.set(folder, reading));
  return reading;
}

export async function sealedIn(base: Repo, issue: number): Promise<Sealed | undefined> {
  const folder = await findFolder(base, issue);
  const specFolder = folder === undefined ? undefined : await readMerged(base, folder);
  return specFolder?.state === "sealed" ? specFolder : undefined;
}

/** The files on the branch of a spec pull request, or of one that amends `inForce`. */
export async function readProposed(issue: number, head: Repo, base: Repo, inForce?: Sealed): Promise<SpecFolder> {
  const [before, after] = [await base.paths(), await head.paths()];
  const added = after.find((path) => path.startsWith(`${SPECS_FOLDER}/${issue}-`) && !before.includes(path));
  const folder =
    (await findFolder(head, issue)) ?? (added === undefined ? `${SPECS_FOLDER}/${issue}` : posix.dirname(added));
  return readSpecFolder(head, folder, inForce ? withPlannedFiles(base, inForce.plan) : base);
}

async function readFrom<T>(repo: Repo, path: string, read: (text: string) => Reading<T>) {
  const text = await repo.read(path);
  return { text: text ?? "", ...(text === undefined ? unreadable("the file is missing") : read(text)) };
}

function named(file: string, problems: readonly Problem[]): string[] {
  return problems.map((problem) => describeProblem(file, problem));
}
