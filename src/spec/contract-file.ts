import type { Reading } from "../core/problem.ts";
import { hashOf } from "../thread/hash.ts";
import { wordingIn } from "../thread/markdown.ts";
import { blocks, code, list, md } from "../thread/safe-text.ts";
import { CRITERIA_HEADING, readCriteria, writeCriterion } from "./criteria.ts";
import {
  entriesOf,
  fieldOf,
  listSection,
  marker,
  readOutline,
  requiredText,
  sectionNamed,
  wholeNumberField,
} from "./outline.ts";
import { readPins, writePins } from "./pins.ts";
import type { Contract, Plan, Spec } from "./types.ts";

export function hashSources(specText: string, planText: string): string {
  return hashOf([specText, planText].map(wordingIn));
}

export function contractFor(spec: Spec, plan: Plan, seal: Pick<Contract, "version" | "sources" | "review">): Contract {
  return {
    issue: spec.issue,
    title: spec.title,
    version: seal.version,
    sources: seal.sources,
    review: seal.review,
    goal: spec.goal,
    criteria: spec.criteria.map((criterion) => ({
      ...criterion,
      task: plan.tasks.find((task) => task.proves.includes(criterion.id))?.id,
    })),
    scenarios: plan.stories.flatMap(({ id, normal, error }) => [`${id} normal: ${normal}`, `${id} error: ${error}`]),
    pins: spec.pins,
    must: plan.analysis.must,
    mustNot: plan.analysis.mustNot,
  };
}

export function writeContract(contract: Contract): string {
  const file = blocks(
    marker("contract"),
    md`# Contract: ${contract.title}`,
    list([
      md`Issue: ${contract.issue}`,
      md`Version: ${contract.version}`,
      md`Review: ${contract.review}`,
      md`Sources: ${code(contract.sources)}`,
    ]),
    md`## Goal`,
    contract.goal,
    listSection(CRITERIA_HEADING, contract.criteria.map(writeCriterion)),
    writePins(contract.pins),
    listSection("Scenarios", contract.scenarios),
    listSection("Must", contract.must),
    listSection("Must not", contract.mustNot),
  );
  return `${file.markdown}\n`;
}

export function readContract(text: string): Reading<Contract> {
  return readOutline(text, (file, problems) => {
    const entries = (name: string) => entriesOf(sectionNamed(file, name));
    const criteria = readCriteria(file, problems);
    for (const { id, task } of criteria) {
      if (task === undefined) problems.push({ message: `${id} names no task that proves it` });
    }
    return {
      issue: wholeNumberField(file, "Issue", problems),
      title: file.title.replace(/^Contract: /i, ""),
      version: wholeNumberField(file, "Version", problems),
      sources: fieldOf(file, "Sources")?.value.replaceAll("`", "") ?? "",
      review: fieldOf(file, "Review")?.value ?? "",
      goal: requiredText(file, "Goal", problems),
      criteria,
      scenarios: entries("Scenarios"),
      pins: readPins(file),
      must: entries("Must"),
      mustNot: entries("Must not"),
    };
  });
}
