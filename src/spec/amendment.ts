import type { Repo } from "../core/repo.ts";
import { oneLine } from "../thread/markdown.ts";
import type { Plan, Spec } from "./types.ts";

type Sources = { readonly spec: Spec; readonly plan: Plan };

/** Criteria and constraints may change. The ontology may only grow or change, and the goal never. */
export function amendmentDefects(was: Spec, is: Spec): string[] {
  const entityOf = (line: string) => oneLine(line.split(":", 1)[0] ?? "").toLowerCase();
  const entities = is.ontology.map(entityOf);
  const lost = was.ontology.filter((line) => line.includes(":") && !entities.includes(entityOf(line)));
  return [
    ...(oneLine(was.goal) === oneLine(is.goal)
      ? []
      : ["an amendment cannot change the goal; open another issue for that"]),
    ...lost.map((line) => `an amendment cannot take "${line}" out of the ontology`),
    ...(lost.length === 0 && is.ontology.length < was.ontology.length
      ? ["an amendment cannot shrink the ontology"]
      : []),
  ];
}

/** Code cannot tell whether new wording asks for less, so all rewording is listed. */
export function weakenings(was: Sources, is: Sources): string[] {
  const ofCriteria = was.spec.criteria.flatMap(({ id, text, kind, weight }) => {
    const now = is.spec.criteria.find((criterion) => criterion.id === id);
    if (!now) return [`${id} is removed: ${text}`];
    return [
      ...(now.text === text ? [] : [`${id} is reworded from "${text}" to "${now.text}"`]),
      ...(now.kind === kind ? [] : [`${id} changes from ${kind} to ${now.kind}`]),
      ...(weight === "essential" && now.weight !== weight ? [`${id} is no longer essential`] : []),
    ];
  });
  const rulesOf = ({ spec, plan: { analysis } }: Sources) => [
    ...new Set([...spec.constraints, ...analysis.must, ...analysis.mustNot.map((rule) => `must not ${rule}`)]),
  ];
  const dropped = rulesOf(was).filter((rule) => !rulesOf(is).includes(rule));
  return [...ofCriteria, ...dropped.map((rule) => `A rule is dropped: ${rule}`)];
}

/** Finished tasks may have moved or deleted files that the plan names, and that is no defect of an amendment. */
export function withPlannedFiles(repo: Repo, { analysis, tasks }: Plan): Repo {
  const planned = [...analysis.files, ...tasks.flatMap(({ files }) => files.map(({ path }) => path))];
  return { read: (path) => repo.read(path), paths: async () => [...new Set([...(await repo.paths()), ...planned])] };
}
