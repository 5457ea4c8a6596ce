import type { Problem, Reading } from "../core/problem.ts";
import { blocks, code, join, list, md, type Part } from "../thread/safe-text.ts";
import {
  choiceField,
  entriesOf,
  fieldOf,
  itemsOf,
  listSection,
  marker,
  readOutline,
  requiredText,
  type Section,
  sectionNamed,
  sectionsOf,
} from "./outline.ts";
import { FEASIBILITIES, type Plan, type Story, type Task } from "./types.ts";

const TASK_FIELDS = ["Proves", "Blocked by", "Files", "Verify", "Hours", "Group", "Domains"];

export function writePlan(title: string, { addressed, analysis, stories, tasks }: Plan): string {
  const file = blocks(
    marker("plan"),
    md`# Plan: ${title}`,
    list([md`Feasibility: ${analysis.feasibility}`]),
    listSection("Review feedback addressed", addressed),
    md`## Direction`,
    analysis.direction,
    listSection("Relevant files", analysis.files.map(code)),
    listSection("Patterns", analysis.patterns),
    listSection("Alternatives", analysis.alternatives),
    listSection("Risks", analysis.risks),
    listSection("Must", analysis.must),
    listSection("Must not", analysis.mustNot),
    stories.length > 0 && blocks(md`## Stories`, ...stories.map(writeStory)),
    md`## Tasks`,
    ...tasks.map(writeTask),
  );
  return `${file.markdown}\n`;
}

function writeStory({ id, title, criteria, normal, error }: Story): Part {
  return blocks(
    md`### ${id} ${title}`,
    list([listField("Criteria", criteria), md`Normal: ${normal}`, md`Error: ${error}`]),
  );
}

function writeTask(task: Task): Part {
  return blocks(
    md`### ${task.id} ${task.title}`,
    task.description,
    list([
      listField("Proves", task.proves),
      listField("Blocked by", task.blockedBy),
      listField("Files", task.files.map(writeFile)),
      md`Verify: ${task.verification}`,
      task.hours !== undefined && md`Hours: ${task.hours}`,
      task.group !== undefined && md`Group: ${task.group}`,
      listField("Domains", task.domains),
      ...task.guidance.map((advice) => md`Guidance: ${advice}`),
    ]),
  );
}

export function writeFile({ path, isNew }: Task["files"][number]): Part {
  return md`${code(path)}${isNew && md` (new)`}`;
}

function listField(name: string, values: readonly Part[]): Part {
  return values.length > 0 && md`${name}: ${join(values, ", ")}`;
}

export function readPlan(text: string): Reading<Plan> {
  return readOutline(text, (file, problems) => {
    const entries = (name: string) => entriesOf(sectionNamed(file, name));
    const tasks = numbered(file, "Tasks", "T", problems).map((section) => readTask(section, problems));
    if (tasks.length === 0) problems.push({ message: "needs a `### T-1 Title` heading under `## Tasks`" });
    return {
      addressed: entries("Review feedback addressed"),
      analysis: {
        feasibility: choiceField(file, "Feasibility", FEASIBILITIES, problems),
        direction: requiredText(file, "Direction", problems),
        files: entries("Relevant files").map((path) => path.replace(/^`|`$/g, "")),
        patterns: entries("Patterns"),
        alternatives: entries("Alternatives"),
        risks: entries("Risks"),
        must: entries("Must"),
        mustNot: entries("Must not"),
      },
      stories: numbered(file, "Stories", "S", problems).map((section) => readStory(section, problems)),
      tasks,
    };
  });
}

type Numbered = Section & { readonly id: string };

function numbered(file: Section, name: string, prefix: string, problems: Problem[]): Numbered[] {
  const heading = new RegExp(`^${prefix}[-‐‑–]?(\\d+)\\s*[:.–—-]?\\s+(.+)$`, "i");
  return sectionsOf(sectionNamed(file, name), () => true).flatMap((section) => {
    const [, number, title] = heading.exec(section.title) ?? [];
    if (title !== undefined) return [{ ...section, id: `${prefix}-${Number(number)}`, title }];
    problems.push({ message: `a heading under ${name} must read \`${prefix}-1 Title\``, line: section.line });
    return [];
  });
}

function readStory(section: Numbered, problems: Problem[]): Story {
  return {
    id: section.id,
    title: section.title,
    criteria: idsIn(section, "Criteria", "AC", problems),
    normal: fieldOf(section, "Normal")?.value ?? "",
    error: fieldOf(section, "Error")?.value ?? "",
  };
}

function readTask(section: Numbered, problems: Problem[]): Task {
  const hours = fieldOf(section, "Hours");
  const hoursNumber = /^(\d*\.?\d+) ?(?:h|hours?)?$/i.exec(hours?.value ?? "")?.[1];
  if (hours && hoursNumber === undefined) {
    problems.push({ message: `Hours must be a number such as 1.5, not "${hours.value}"`, line: hours.line });
  }
  const fieldLines = TASK_FIELDS.map((name) => fieldOf(section, name)?.line);
  const notes = itemsOf(section).filter((item) => !fieldLines.includes(item.position?.start.line ?? 0));
  return {
    id: section.id,
    title: section.title,
    description: entriesOf({
      ...section,
      nodes: section.nodes.filter(({ type }) => type !== "list"),
    }).join(" "),
    proves: idsIn(section, "Proves", "AC", problems),
    blockedBy: idsIn(section, "Blocked by", "T", problems),
    files: Array.from(
      fieldText(section, "Files").matchAll(/(?:`([^`]+)`|([^\s,;`]+))(\s*\(new\))?/gi),
      ([, quoted, bare, isNew]) => ({ path: quoted ?? bare ?? "", isNew: isNew !== undefined }),
    ),
    verification: fieldText(section, "Verify"),
    group: fieldOf(section, "Group")?.value,
    domains: fieldText(section, "Domains")
      .split(/\s*,\s*/)
      .filter(Boolean),
    guidance: entriesOf({ ...section, nodes: notes }).map((note) => note.replace(/^Guidance:\s*/i, "")),
    hours: hoursNumber === undefined ? undefined : Number(hoursNumber),
  };
}

function fieldText(section: Section, name: string): string {
  return (fieldOf(section, name)?.value ?? "").replace(/^(?:none|nothing|n\/a|[-–—])\.?$/i, "");
}

function idsIn(section: Section, name: string, prefix: string, problems: Problem[]): string[] {
  const id = new RegExp(`\\b${prefix}[-‐‑– ]?(\\d+)\\b`, "gi");
  const value = fieldText(section, name);
  if (value.replace(id, "").replace(/\band\b|[\s,;.&`]/gi, "") !== "") {
    const message = `${name} must list ids such as ${prefix}-1, ${prefix}-2, not "${value}"`;
    problems.push({ message, line: fieldOf(section, name)?.line });
  }
  return Array.from(value.matchAll(id), ([, number]) => `${prefix}-${Number(number)}`);
}
