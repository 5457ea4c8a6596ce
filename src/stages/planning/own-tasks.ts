import type { Repo } from "../../core/repo.ts";
import { planDefects } from "../../spec/defects.ts";
import { tasksFileOf } from "../../spec/named-specs.ts";
import { obstacleIn } from "../../spec/outline.ts";
import { wordsOf } from "../../spec/reader/entry.ts";
import { ownIdIn } from "../../spec/reader/own-ids.ts";
import { type OwnTask, readTasksFile } from "../../spec/tasks-file.ts";
import type { Criterion, Plan, Spec, Task } from "../../spec/types.ts";
import { clip } from "../../thread/markdown.ts";
import { verificationOf } from "./steps/plan.ts";

const MAX_TITLE = 100;
const REFERENCES =
  /(?:requirements?|requisitos?|需求|要件|요구 ?사항)[:：][^\p{L}\d]*(?:requirements? )?((?:\d[\d.]*[\s,，、-]*)+)/giu;
const STORIES = /\b(?:US|user story )(\d+)/gi;
const ONLY_CHECKS = /\b(?:tests?|testing|checkpoint|validat\w+|verif\w+|polish|document\w*)\b|测试|測試|テスト|验证/i;

/**
 * The plan that the `tasks.md` beside a named spec makes, with its tasks in their order. What ticked tasks have
 * built holds already, so their criteria are to be kept. Nothing, if there is no one such file or no plan in it.
 */
export async function withOwnTasks(spec: Spec, repo: Repo): Promise<{ spec: Spec; plan: Plan } | undefined> {
  const [path, ...others] = new Set(spec.pins.map((pin) => tasksFileOf(pin.path)));
  const text = path === undefined || others.length > 0 ? undefined : await repo.read(path);
  const all = text === undefined || obstacleIn(text) ? [] : readTasksFile(text);
  const open = all.filter(({ isDone }) => !isDone);
  const [first] = open;
  if (!first) return undefined;

  const provers = new Map(spec.criteria.map((criterion) => [criterion.id, proverOf(criterion, all) ?? first]));
  const criteria = spec.criteria.map((criterion) =>
    provers.get(criterion.id)?.isDone && criterion.kind === "new" ? { ...criterion, kind: "keep" as const } : criterion,
  );
  const paths = await repo.paths();
  const tasks = open.map((own, index): Task => {
    const proves = criteria.filter(({ id }) => provers.get(id) === own || (own === first && provers.get(id)?.isDone));
    const title = clip(own.title, MAX_TITLE);
    return {
      id: `T-${index + 1}`,
      title,
      description: title === own.title ? "" : own.title,
      proves: proves.map(({ id }) => id),
      blockedBy: index === 0 ? [] : [`T-${index}`],
      files: [],
      verification: proves.length > 0 ? verificationOf(proves, spec.issue, paths) : "The project's checks pass.",
      domains: [],
      guidance: own.steps,
    };
  });
  const direction = `Follow \`${path}\`, and the design beside it. Each criterion is given to the last task that builds it.`;
  const lists = {
    files: [],
    patterns: [],
    alternatives: [],
    risks: [],
    must: spec.constraints,
    mustNot: spec.outOfScope,
  };
  const plan: Plan = { addressed: [], analysis: { feasibility: "feasible", direction, ...lists }, stories: [], tasks };
  return planDefects(plan, criteria).length === 0 ? { spec: { ...spec, criteria }, plan } : undefined;
}

/** The last task that names the criterion, or else its story or requirement, or else shares most words with it. */
function proverOf({ text }: Criterion, tasks: readonly OwnTask[]): OwnTask | undefined {
  const id = ownIdIn(text) ?? "";
  const group = id.replace(/\.[^.]*$/, "");
  const naming = [
    tasks.filter((task) => idsIn(task).includes(id)),
    tasks.filter((task) => idsIn(task).some((other) => other === group || other.startsWith(`${group}.`))),
  ].find((some) => some.length > 0);
  const builds = ({ title }: OwnTask) => !ONLY_CHECKS.test(title);
  if (naming) return naming.findLast(builds) ?? naming.at(-1);

  const words = new Set(wordsOf(text));
  const said = new Map(tasks.map((task) => [task, new Set(wordsOf([task.title, ...task.steps].join(" ")))]));
  const rarity = (word: string) => 1 / [...said.values()].filter((some) => some.has(word)).length;
  const shared = (task: OwnTask) =>
    [...words].reduce((sum, word) => sum + (said.get(task)?.has(word) ? rarity(word) : 0), 0);
  return (tasks.some(builds) ? tasks.filter(builds) : tasks).toSorted((a, b) => shared(a) - shared(b)).at(-1);
}

function idsIn({ title, steps, context }: OwnTask): string[] {
  const text = [title, ...steps].join("\n");
  const requirements = Array.from(text.matchAll(REFERENCES), ([, ids = ""]) => ids.match(/\d+(?:\.\d+)*/g) ?? []);
  const stories = Array.from(`${context} ${title}`.matchAll(STORIES), ([, number]) => `US${number}`);
  const tagged = Array.from(text.matchAll(/\[US(\d+)\]/g), ([, number]) => `US${number}`);
  return [...requirements.flat(), ...stories, ...tagged];
}
