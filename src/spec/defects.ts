import type { Problem } from "../core/problem.ts";
import { inWorkOrder } from "./task-graph.ts";
import type { Criterion, Plan, Task } from "./types.ts";

const MAX_TASKS = 50;
const MAX_TASK_HOURS = 4;

const VAGUE =
  /\b(?:faster|quick(?:ly|er)|snappy|performant|better|nicer?(?![ -]to[ -]have)|intuitive|user-friendly|robust|seamless(?:ly)?|works? (?:well|properly|correctly|as expected))\b/i;
/** Vague when said of a thing, and not in "quick sort", "fails fast" or "pays a fine". */
const VAGUE_AT_THE_END =
  /(?<!\b(?:an?|the|no|any|fails?)[ -])\b(?:fast|quick|fine)(?=[.,;!]?$|[.,;] | (?:enough|and|on|for|when|with|in|even|to)\b)/i;

/** A word that no test can check. A number beside it, as in "faster than 2 s", gives it a measure. */
export function vagueWordIn(text: string): string | undefined {
  const prose = text.replace(/`[^`]*`|"[^"]*"|“[^”]*”/g, "x");
  return /\d/.test(prose) ? undefined : (VAGUE.exec(prose) ?? VAGUE_AT_THE_END.exec(prose))?.[0];
}

export function criteriaDefects(criteria: readonly Criterion[]): Problem[] {
  const defects = criteria.flatMap(({ id, text, kind }) => {
    const word = kind === "manual" ? undefined : vagueWordIn(text);
    return word === undefined ? [] : [`${id} says "${word}", which no test can check: give a measure or an example`];
  });
  if (!criteria.some(({ weight }) => weight === "essential")) defects.push("no criterion is essential");
  return defects.map((message) => ({ message }));
}

/** The part of the plan review that code decides. `paths` are the repository's files, where they are known. */
export function planDefects(plan: Plan, criteria: readonly Criterion[], paths?: readonly string[]): Problem[] {
  return [
    ...taskDefects(plan.tasks).map(({ message }) => message),
    ...coverageDefects(plan.tasks, criteria),
    ...(paths ? missingFiles(plan, paths) : []),
  ].map((message) => ({ message }));
}

export function taskDefects(tasks: readonly Task[]): Problem[] {
  const ids = tasks.map(({ id }) => id);
  const defects = tasks.flatMap(({ id, verification, blockedBy, hours = 0 }, index) => [
    ...(ids.indexOf(id) < index ? [`${id} is used twice`] : []),
    ...(verification.trim() === "" ? [`${id} has no way to verify it`] : []),
    ...(hours > MAX_TASK_HOURS ? [`${id} takes ${hours} hours; split it into tasks of at most ${MAX_TASK_HOURS}`] : []),
    ...blockedBy
      .filter((other) => !ids.includes(other))
      .map((other) => `${id} is blocked by ${other}, which is no task`),
  ]);
  if (tasks.length > MAX_TASKS) defects.push(`${tasks.length} tasks are more than the limit of ${MAX_TASKS}`);
  const ordered = inWorkOrder(tasks);
  const stranded = tasks.filter((task) => !ordered.includes(task)).map(({ id }) => id);
  if (stranded.length > 0) defects.push(`${stranded.join(", ")} can never start: the blockers form a cycle`);
  return defects.map((message) => ({ message }));
}

function coverageDefects(tasks: readonly Task[], criteria: readonly Criterion[]): string[] {
  const uncovered = criteria.flatMap(({ id }) => {
    const provers = tasks.filter((task) => task.proves.includes(id)).map((task) => task.id);
    if (provers.length === 1) return [];
    return [`${id} needs exactly one task that proves it, and has ${provers.join(" and ") || "none"}`];
  });
  const invented = tasks.flatMap((task) =>
    task.proves
      .filter((id) => !criteria.some((criterion) => criterion.id === id))
      .map((id) => `${task.id} proves ${id}, which is not in the spec`),
  );
  return [...uncovered, ...invented];
}

function missingFiles({ analysis, tasks }: Plan, paths: readonly string[]): string[] {
  const planned = tasks.flatMap((task) => task.files);
  const known = new Set([...paths, ...planned.filter(({ isNew }) => isNew).map(({ path }) => path)]);
  return [...new Set([...analysis.files, ...planned.map(({ path }) => path)])]
    .filter((path) => !known.has(path))
    .map((path) => `\`${path}\` does not exist and is not marked (new)`);
}
