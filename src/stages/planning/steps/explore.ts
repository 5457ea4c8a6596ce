import { z } from "zod";
import type { Codebase } from "../../../code/codebase.ts";
import { excerptOf } from "../../../code/excerpt.ts";
import type { Passage } from "../../../code/passages.ts";
import { foldersOf, outlineOf, showCode } from "../../../code/show.ts";
import type { File } from "../../../core/repo.ts";
import type { Ask, Step } from "../../../core/step.ts";
import type { Spec } from "../../../spec/types.ts";
import { lines } from "./lines.ts";

const ROUNDS = 3;
const MAX_REQUESTS = 12;
/** Of what one request to read finds, so many go to the tech lead. The next round's outline lists more. */
const [MAX_TAKEN, MAX_LISTED] = [3, 40];
/** In characters. The issue is shown because a spec leaves out the traces and examples by which a fault is found. */
const [FOR_THE_ISSUE, FOR_AN_OUTLINE, FOR_OTHER_FILES, FOR_CODE] = [2_000, 3_000, 2_000, 5_000];
/** A guess from the issue's words needs more room than what an explorer has picked. */
const [FOR_THE_TECH_LEAD, FOR_A_GUESS] = [15_000, 26_000];

const schema = z.object({ read: lines, usesOf: lines, search: lines, wantsAnotherRound: z.boolean() });

type Answer = z.infer<typeof schema>;
type Input = { readonly round: number; readonly [shown: string]: unknown };

const exploreStep: Step<Input, Answer> = {
  skill: "explorer",
  schema,
  subject: ({ round }) => String(round),
  verify: () => [],
  byRules: () => ({ read: [], usesOf: [], search: [], wantsAnotherRound: false }),
};

/** The code that the tech lead is to read: what the explorer asks for, and then what the issue's words point to. */
export async function explore(spec: Spec, codebase: Codebase, ask: Ask): Promise<File[]> {
  const { ranked, query, topic } = codebase;
  const goal = { title: spec.title, goal: spec.goal, criteria: spec.criteria.map(({ text }) => text) };
  const [read, related] = [[] as Passage[], [] as Passage[]];
  const outline = outlineOf(ranked, FOR_AN_OUTLINE);
  const others = codebase.paths().filter((path) => !(path in outline));
  let shown: object = {
    issue: excerptOf(topic.text, query, FOR_THE_ISSUE),
    outline,
    otherFiles: foldersOf(others, FOR_OTHER_FILES),
  };
  for (let round = 1; round <= ROUNDS; round++) {
    const answer = await ask(exploreStep, { ...goal, round, ...shown });
    const { reads, finds } = await lookUp(answer, codebase);
    const asked = bestOfEach(reads, MAX_TAKEN);
    const fresh = asked.filter((passage) => !read.includes(passage));
    // A later round knows more, so its choice comes first.
    read.unshift(...asked);
    related.push(...bestOfEach(finds, 1));
    if (!answer.wantsAnotherRound) break;
    const results = [...reads, ...finds];
    shown = {
      code: showCode(fresh, query, FOR_CODE),
      outline: outlineOf(bestOfEach(results, MAX_LISTED), FOR_AN_OUTLINE, MAX_LISTED),
      notFound: results.filter(({ found }) => found.length === 0).map(({ request }) => request),
    };
  }
  const picked = [...read, ...related];
  return showCode([...picked, ...ranked], query, picked.length > 0 ? FOR_THE_TECH_LEAD : FOR_A_GUESS);
}

type Result = { readonly request: string; readonly found: readonly Passage[] };

/** The best of every result, then the second best of each, and so on. */
function bestOfEach(results: readonly Result[], depth: number): Passage[] {
  return Array.from({ length: depth }, (_, place) => results.flatMap(({ found }) => found[place] ?? [])).flat();
}

async function lookUp({ read, usesOf, search }: Answer, codebase: Codebase) {
  const each = async (requests: readonly string[], kind: string, find: (request: string) => Promise<Passage[]>) => {
    const results: Result[] = [];
    for (const request of requests.slice(0, MAX_REQUESTS))
      results.push({ request: `${kind} ${request}`, found: await find(request) });
    return results;
  };
  return {
    reads: await each(read, "the name", codebase.find),
    finds: [
      ...(await each(usesOf, "a caller of", codebase.callersOf)),
      ...(await each(usesOf, "a test of", codebase.testsOf)),
      ...(await each(search, "the text", codebase.search)),
    ],
  };
}
