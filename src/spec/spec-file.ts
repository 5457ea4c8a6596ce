import { WORK_TYPES } from "../core/events.ts";
import type { Reading } from "../core/problem.ts";
import { blocks, list, md } from "../thread/safe-text.ts";
import { CRITERIA_HEADING, readCriteria, straysAmongCriteria, writeCriterion } from "./criteria.ts";
import { describeLeftOut, LEFT_OUT_HEADING } from "./left-out.ts";
import {
  choiceField,
  entriesOf,
  listSection,
  marker,
  readOutline,
  requiredText,
  sectionNamed,
  wholeNumberField,
} from "./outline.ts";
import { readPins, writePins } from "./pins.ts";
import type { Spec } from "./types.ts";

export function writeSpec(spec: Spec, usesModel: boolean): string {
  const file = blocks(
    marker("spec"),
    md`# ${spec.title}`,
    list([
      md`Issue: ${spec.issue}`,
      md`Work type: ${spec.workType}`,
      !usesModel && "Drafted: by rules, from the words of the issue and its answers. No model was used.",
    ]),
    md`## Goal`,
    spec.goal,
    listSection(CRITERIA_HEADING, spec.criteria.map(writeCriterion)),
    listSection(LEFT_OUT_HEADING, spec.leftOut),
    writePins(spec.pins),
    listSection("In scope", spec.inScope),
    listSection("Out of scope", spec.outOfScope),
    listSection("Constraints", spec.constraints),
    listSection("Assumptions", spec.assumptions),
    listSection("Open points", spec.openPoints),
    listSection("Terms used", spec.ontology),
    listSection("What the interview found", spec.findings),
  );
  return `${file.markdown}\n`;
}

export function readSpec(text: string): Reading<Spec> {
  return readOutline(text, (file, problems) => {
    const entries = (name: string) => entriesOf(sectionNamed(file, name));
    if (file.title === "") problems.push({ message: "needs a `# Title` heading" });
    return {
      issue: wholeNumberField(file, "Issue", problems),
      title: file.title,
      workType: choiceField(file, "Work type", WORK_TYPES, problems),
      goal: requiredText(file, "Goal", problems),
      criteria: readCriteria(file, problems).map(({ task: _, ...criterion }) => criterion),
      leftOut: [...new Set([...entries(LEFT_OUT_HEADING), ...straysAmongCriteria(file).map(describeLeftOut)])],
      pins: readPins(file),
      inScope: entries("In scope"),
      outOfScope: entries("Out of scope"),
      constraints: entries("Constraints"),
      assumptions: entries("Assumptions"),
      openPoints: entries("Open points"),
      ontology: [...entries("Terms used"), ...entries("Ontology")],
      findings: entries("What the interview found"),
    };
  });
}
