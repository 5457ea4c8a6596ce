import { openCodebase, sourceFiles } from "../../code/codebase.ts";
import { showGuides } from "../../code/guides.ts";
import { glimpseOf } from "../../code/show.ts";
import type { Ports } from "../../config/ports.ts";
import { NeedsPerson } from "../../core/errors.ts";
import { type Brief, topicOf } from "../../spec/brief.ts";
import { cuesIn } from "../../spec/cues.ts";
import { listedIn } from "../../spec/listed.ts";
import { freeFolderFor } from "../../spec/names.ts";
import { writePlan } from "../../spec/plan-file.ts";
import type { Question } from "../../spec/questions.ts";
import { filesNamedIn } from "../../spec/relevant-files.ts";
import { roundsIn } from "../../spec/rounds.ts";
import { writeSpec } from "../../spec/spec-file.ts";
import type { Plan } from "../../spec/types.ts";
import { answeredEscalations } from "../../thread/escalations.ts";
import type { Thread } from "../../thread/thread.ts";
import { EDIT, infeasible, NARROW, NO_PLAN, planRejected, specAtFault } from "./escalations.ts";
import { type Draft, draftFrom } from "./files.ts";
import { withOwnTasks } from "./own-tasks.ts";
import { analysisStep } from "./steps/analysis.ts";
import { explore } from "./steps/explore.ts";
import { emptyStepOf, type PlanInput, planFrom, planStep } from "./steps/plan.ts";
import { reviewPlan } from "./steps/review.ts";
import { withGuidance } from "./steps/roles.ts";
import { type SpecInput, specFrom, specStepFor } from "./steps/spec.ts";

const PLAN_TRIES = 5;
const FOR_GUIDES = 4_000;
const MAX_POINTED_TO = 3;
const MAX_LATE_QUESTIONS = 2;

export type FailedTry = { readonly plan: Plan; readonly faults: readonly string[] };

export type Drafting = { readonly question: Question } | (Draft & { readonly failedTries: readonly FailedTry[] });

/** Goes from a brief to the three files, unless the tech lead must first ask something. */
export async function draftSpecFolder(issue: number, brief: Brief, thread: Thread, ports: Ports): Promise<Drafting> {
  const { ask, usesModel } = ports;
  const answers = answeredEscalations(thread, NO_PLAN);
  const step = specStepFor(brief);
  const paths = await ports.repo.paths();
  const codebase = await openCodebase(ports.repo, topicOf(brief), ports.config.checks.testFiles);
  const asked = {
    brief,
    listed: listedIn(brief),
    glimpse: glimpseOf(codebase),
    redraft: redraftAskedIn(answers),
  };
  // A spec that the team has written already needs no writer.
  const spec = specFrom(brief.namedSpecs.files.length > 0 ? step.byRules(asked) : await ask(step, asked), asked, issue);
  const folder = freeFolderFor(issue, spec.title, paths);
  const adopted = await withOwnTasks(spec, ports.repo);
  if (adopted) {
    const texts = { spec: writeSpec(adopted.spec, false), plan: writePlan(spec.title, adopted.plan) };
    return { ...draftFrom(folder, texts, { version: 1, usesModel: false }), failedTries: [] };
  }

  const domains = [...new Set((await ports.roles()).flatMap(({ domain }) => domain))];
  const earlierQuestions = roundsIn(thread)
    .filter(({ ambiguity }) => ambiguity === undefined)
    .flatMap((round) => round.questions.map(({ text }) => text));
  const mayAsk = !brief.isCutShort && earlierQuestions.length < MAX_LATE_QUESTIONS;
  const { questions, ...analysis } = await ask(analysisStep, {
    spec,
    code: await explore(spec, codebase, ask),
    guides: showGuides(codebase.guides, codebase.query, FOR_GUIDES),
    named: filesNamedIn(spec.title, cuesIn(brief), sourceFiles(paths, ports.config.checks.testFiles)),
    likeliest: codebase.ranked.filter(({ name }) => name !== undefined).slice(0, MAX_POINTED_TO),
    domains,
    earlierQuestions,
    mayAsk,
  });
  if (questions[0]) return { question: questions[0] };
  if (analysis.feasibility === "infeasible") throw new NeedsPerson(infeasible(analysis));

  const input = { spec, analysis, brief, domains, reviews: [] };
  const { plan, failedTries, escalation } = await planUntilReviewed(input, ports);
  if (escalation && answers.at(-1)?.chosen !== EDIT) throw new NeedsPerson(escalation);
  const final = escalation ? plan : await withGuidance(spec, plan, ports);
  const texts = { spec: writeSpec(spec, usesModel), plan: writePlan(spec.title, final) };
  return {
    ...draftFrom(folder, texts, escalation ? undefined : { version: 1, usesModel }),
    failedTries,
  };
}

/** Each redraft is asked for in other words than the last, so that no kept answer stands in for it. */
function redraftAskedIn(answers: ReturnType<typeof answeredEscalations>): SpecInput["redraft"] {
  const redrafts = answers.filter(({ chosen }) => chosen !== EDIT);
  const last = redrafts.at(-1);
  const instruction =
    last?.chosen === NARROW
      ? "Narrow the scope to the essential core, and list the rest as out of scope."
      : "Mend these faults.";
  return last && { faults: last.evidence, instruction: `Redraft ${redrafts.length}. ${instruction}` };
}

/** A plan defect goes back to the planner, with the analysis reused. A spec defect or an empty step ends the tries at once. */
async function planUntilReviewed(input: PlanInput, ports: Ports) {
  const { spec, analysis } = input;
  const failedTries: FailedTry[] = [];
  for (;;) {
    const draft = await ports.ask(planStep, { ...input, reviews: failedTries.map(({ faults }) => faults) });
    const emptyStep = emptyStepOf(draft);
    const plan = planFrom(draft.closure.length > 0 ? draft : planStep.byRules(input), analysis);
    if (draft.specDefects.length > 0) return { plan, failedTries, escalation: specAtFault(draft.specDefects) };
    if (emptyStep)
      return {
        plan,
        failedTries,
        escalation: specAtFault([`The planner's ${emptyStep} step found nothing to work with.`]),
      };

    const { planDefects: faults, specDefects } = await reviewPlan(spec, plan, ports);
    if (specDefects.length > 0) return { plan, failedTries, escalation: specAtFault(specDefects) };
    if (faults.length === 0) return { plan, failedTries };
    failedTries.push({ plan, faults });
    if (failedTries.length === PLAN_TRIES) return { plan, failedTries, escalation: planRejected(PLAN_TRIES, faults) };
  }
}
