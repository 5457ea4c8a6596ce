import { EXCLUSION } from "../../../spec/cues.ts";
import { vagueWordIn } from "../../../spec/defects.ts";
import { CONSTRAINT, expectationsIn } from "../../../spec/expectations.ts";
import { isMarkedOptional } from "../../../spec/reader/labels.ts";
import { proseOf, wordCount } from "../../../spec/sentences.ts";
import { kindByRules } from "../../../spec/stated.ts";
import type { Criterion, Plan, Spec } from "../../../spec/types.ts";
import { isVague } from "../../../spec/vague-items.ts";
import type { Part } from "../feedback-parts.ts";
import { taskByRules, verificationOf } from "./plan.ts";
import type { Revision, RevisionInput } from "./revision-schema.ts";

type Edit =
  | { readonly change: Criterion }
  | { readonly add: Omit<Criterion, "id"> }
  | { readonly remove: string }
  | { readonly lines: Revision["addLines"] }
  | { readonly refusal: string };

const REMOVAL =
  /^(?:please )?(?:remove|drop|delete)\b(?: (?:this|it|that))?(?: (?:one|criterion))?(?: `?(AC-\d+)`?)?\W*$/i;
const REWEIGHING =
  /^(?:make )?(?:(?:`?(AC-\d+)`?|this|it) )?(?:is |should be )?(optional|supplementary|essential)\W*$/i;
const REWORDING = /^`?(AC-\d+)`?(?::| should (?:say|read|be):)\s*(.+)$/i;
const NOT_WANTED = /^`?(AC-\d+)`? is (?:out of scope|not needed)\W*$/i;
const REMARK = /^(?:this|that|it['’]s|is|I|we|why|what|please|should|too|not|looks?|sounds|needs?|can|could)\b|\?$/i;
const ABOUT_THE_SPEC = /\b(?:(?:AC|T|S)-\d|the (?:spec|plan|goal|contract|wording)|typos?|criteri(?:on|a))/i;
const SAID_ALREADY = "the spec says so already";
const UNTESTABLE = "no test can check it as it stands, so give an example or a measure";
const NOT_UNDERSTOOD = "I could not turn it into an edit";
const HOW =
  "Without a model, I understand `AC-2: new wording`, `remove AC-2`, `AC-2 is optional`, and a sentence with “should” or a list as new criteria. You can also edit the files.";

/** Understands a few set phrases, and takes a listed item or a demand for a new criterion. */
export function reviseByRules({ spec, plan, feedback, nextCriterion }: RevisionInput): Revision {
  const criteria: Revision["criteria"] = [];
  const added: Criterion[] = [];
  const addLines: Revision["addLines"] = [];
  const current = new Map(spec.criteria.map((criterion) => [criterion.id, criterion]));
  const parts = feedback.map((part, source) => {
    const edit = editFor(part, [...current.values()], spec);
    if ("add" in edit) added.push({ ...edit.add, id: `AC-${nextCriterion + added.length}` });
    const criterion = "add" in edit ? added.at(-1) : "change" in edit ? edit.change : undefined;
    if (criterion) {
      criteria.push({ ...criterion, source });
      current.set(criterion.id, criterion);
    }
    if ("remove" in edit) current.delete(edit.remove);
    if ("lines" in edit) addLines.push(...edit.lines);
    return { number: source, notAppliedBecause: "refusal" in edit ? edit.refusal : "" };
  });

  const removed = [...spec.criteria, ...added].map(({ id }) => id).filter((id) => !current.has(id));
  const { tasks, emptied } = tasksAfter(spec, plan, added, removed);
  const reply = parts.every(({ notAppliedBecause }) => notAppliedBecause === "") ? "Done as asked." : HOW;
  const removeIds = [...removed, ...emptied];
  return { parts, reply, goal: "", direction: "", criteria, tasks, stories: [], removeIds, addLines, removeLines: [] };
}

function editFor({ text, line, url, role }: Part, criteria: readonly Criterion[], spec: Spec): Edit {
  // What follows "AC-2:" is its new wording, unless it is a request about it.
  const [, about, rest = text] = REWORDING.exec(text) ?? [];
  const request = REMOVAL.exec(rest) ?? NOT_WANTED.exec(rest) ?? REWEIGHING.exec(rest);
  const phrase = request ?? REWORDING.exec(text);
  if (phrase) return editOf(phrase, (phrase[1] ?? about ?? /AC-\d+/.exec(line ?? "")?.[0])?.toUpperCase(), criteria);
  if (ABOUT_THE_SPEC.test(text)) return { refusal: NOT_UNDERSTOOD };
  if (role === "excluded" || EXCLUSION.test(text))
    return spec.outOfScope.includes(text) ? { refusal: SAID_ALREADY } : { lines: [{ list: "outOfScope", text }] };
  if (role !== "listed" && CONSTRAINT.test(text)) {
    const lines = (["constraints", "must"] as const).map((list) => ({ list, text }));
    return spec.constraints.includes(text) ? { refusal: SAID_ALREADY } : { lines };
  }
  const isDemand = role === "sentence" && expectationsIn(proseOf(text), url, true).some(({ isFirm }) => isFirm);
  if (role !== "listed" && !isDemand) return { refusal: NOT_UNDERSTOOD };
  if (isVague(text)) return { refusal: UNTESTABLE };
  if (criteria.some((known) => known.text === text)) return { refusal: SAID_ALREADY };
  return { add: { text, kind: kindByRules(text), weight: isMarkedOptional(text) ? "supplementary" : "essential" } };
}

function editOf([whole, , value]: RegExpExecArray, id: string | undefined, criteria: readonly Criterion[]): Edit {
  const old = criteria.find((criterion) => criterion.id === id);
  if (!old) return { refusal: id === undefined ? "it names no criterion" : `there is no ${id}` };
  const isLastEssential = !criteria.some((other) => other !== old && other.weight === "essential");
  const lastOne = { refusal: "a contract needs an essential criterion" };
  if (value === undefined) return isLastEssential ? lastOne : { remove: old.id };
  if (REWEIGHING.test(whole)) {
    const weight = value.toLowerCase() === "essential" ? "essential" : "supplementary";
    if (weight === old.weight) return { refusal: SAID_ALREADY };
    return isLastEssential && weight !== "essential" ? lastOne : { change: { ...old, weight } };
  }
  if (REMARK.test(value) || (wordCount(value) < 3 && !value.includes("`")))
    return { refusal: "it reads as a remark, and not as new wording" };
  if (vagueWordIn(value)) return { refusal: UNTESTABLE };
  // A criterion is `manual` for its wording, as often as not.
  const kind = old.kind === "manual" && isVague(old.text) ? kindByRules(value) : old.kind;
  return value === old.text ? { refusal: SAID_ALREADY } : { change: { ...old, text: value, kind } };
}

/** New essential criteria go to the first task, and new optional ones to a task of their own. */
function tasksAfter(spec: Spec, plan: Plan, added: readonly Criterion[], removeIds: readonly string[]) {
  const nextTask = Math.max(...plan.tasks.map(({ id }) => Number(id.slice("T-".length)))) + 1;
  const [first] = plan.tasks;
  const essential = added.filter(({ weight }) => weight === "essential");
  const optional = added.filter(({ weight }) => weight !== "essential");
  const emptied = plan.tasks.filter(({ proves }) => proves.length > 0 && proves.every((id) => removeIds.includes(id)));
  const tasks: Revision["tasks"] = plan.tasks.flatMap((task) => {
    const proves = [
      ...spec.criteria.filter(({ id }) => task.proves.includes(id) && !removeIds.includes(id)),
      ...(task === first ? essential : []),
    ];
    const ids = proves.map(({ id }) => id);
    const hasChanged = ids.join() !== task.proves.join() && ids.length > 0;
    const lists = { files: [...task.files], blockedBy: [...task.blockedBy], domains: [...task.domains] };
    return hasChanged
      ? [
          {
            ...task,
            ...lists,
            proves: ids,
            hours: task.hours ?? null,
            verification: verificationOf(
              proves,
              spec.issue,
              task.files.map(({ path }) => path),
            ),
          },
        ]
      : [];
  });
  if (optional.length > 0)
    tasks.push({ ...taskByRules(nextTask, optional, spec, plan.analysis), blockedBy: first ? [first.id] : [] });
  return { tasks, emptied: emptied.map(({ id }) => id).filter((id) => !tasks.some((task) => task.id === id)) };
}
