import { vagueWordIn } from "../../../spec/defects.ts";
import { CONSTRAINT, EXCLUSION, expectationsIn } from "../../../spec/expectations.ts";
import { proseOf } from "../../../spec/sentences.ts";
import type { Criterion } from "../../../spec/types.ts";
import { taskByRules, verificationOf } from "./plan.ts";
import type { Revision, RevisionInput } from "./revision.ts";

const REMOVAL =
  /^(?:please )?(?:remove|drop|delete)\b(?: (?:this|it|that))?(?: (?:one|criterion))?(?: `?(AC-\d+)`?)?\W*$/i;
const REWEIGHING = /^(?:make )?(?:`?(AC-\d+)`?|this|it) (?:is |should be )?(optional|supplementary|essential)\W*$/i;
const REWORDING = /^`?(AC-\d+)`?(?::| should (?:say|read|be):)\s*(.+)$/i;
const HOW =
  "Without a model, I understand `AC-2: new wording`, `remove AC-2`, `AC-2 is optional`, and a sentence with “should” or a list as new criteria. You can also edit the files.";

/** Understands a few set phrases, and takes what else reads as an expectation for a new criterion. */
export function reviseByRules({ spec, plan, feedback, nextCriterion }: RevisionInput): Revision {
  const criteria: Revision["criteria"] = [];
  const added: Criterion[] = [];
  const removeIds: string[] = [];
  const addLines: Revision["addLines"] = [];
  let wasAllUnderstood = true;

  for (const [source, { text, line, url }] of feedback.entries()) {
    const target = (id: string | undefined) =>
      spec.criteria.find((old) => old.id === (id ?? /AC-\d+/.exec(line ?? "")?.[0])?.toUpperCase());
    const count = () => criteria.length + removeIds.length + addLines.length;
    const countBefore = count();
    for (const sentence of proseOf(text).sentences) {
      const [removal, reweighing, rewording] = [REMOVAL, REWEIGHING, REWORDING].map((phrase) =>
        phrase.exec(sentence.text),
      );
      const old = removal || reweighing || rewording ? target((removal ?? reweighing ?? rewording)?.[1]) : undefined;
      const [expectation] = expectationsIn({ sentences: [sentence], code: [] }, url, true).filter(
        ({ isFirm }) => isFirm,
      );
      if (old && removal) removeIds.push(old.id);
      else if (old && reweighing)
        criteria.push({
          ...old,
          source,
          weight: reweighing[2]?.toLowerCase() === "essential" ? "essential" : "supplementary",
        });
      else if (old && rewording?.[2] && !vagueWordIn(rewording[2]))
        criteria.push({ ...old, source, text: rewording[2] });
      else if (EXCLUSION.test(sentence.text)) addLines.push({ list: "outOfScope", text: sentence.text });
      else if (CONSTRAINT.test(sentence.text))
        addLines.push({ list: "constraints", text: sentence.text }, { list: "must", text: sentence.text });
      else if (
        expectation &&
        !/\bAC-\d/i.test(sentence.text) &&
        !spec.criteria.some((known) => known.text === expectation.text)
      ) {
        const weight = expectation.isOptional ? "supplementary" : "essential";
        const criterion = {
          id: `AC-${nextCriterion + added.length}`,
          text: expectation.text,
          kind: "new",
          weight,
        } as const;
        added.push(criterion);
        criteria.push({ ...criterion, source });
      }
    }
    wasAllUnderstood &&= count() > countBefore;
  }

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
  removeIds.push(...emptied.filter(({ id }) => !tasks.some((task) => task.id === id)).map(({ id }) => id));

  const reply = wasAllUnderstood ? "Done as asked." : `Some of that could not be turned into an edit. ${HOW}`;
  return { reply, goal: "", direction: "", criteria, tasks, stories: [], removeIds, addLines, removeLines: [] };
}
