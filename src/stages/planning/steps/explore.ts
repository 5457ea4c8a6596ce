import { z } from "zod";
import type { Codebase } from "../../../code/codebase.ts";
import type { Passage } from "../../../code/passages.ts";
import { outlineOf, showCode } from "../../../code/show.ts";
import { type File, shallowest } from "../../../core/repo.ts";
import type { Ask, Step } from "../../../core/step.ts";
import type { Spec } from "../../../spec/types.ts";
import { lines } from "./lines.ts";

const ROUNDS = 3;
const MAX_REQUESTS = 12;
/** Of what one request finds, so many go to the tech lead, and so many into the next round's outline. */
const [MAX_TAKEN, MAX_LISTED] = [3, 12];
/** In characters. */
const [FOR_THE_OUTLINE, FOR_A_LATER_ROUND, FOR_THE_TECH_LEAD] = [9_000, 6_000, 26_000];
const MAX_PATHS_SHOWN = 40;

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

/** The code that the tech lead is to read: what the explorer asks for, and then what the words point to. */
export async function explore(spec: Spec, codebase: Codebase, paths: readonly string[], ask: Ask): Promise<File[]> {
  const { ranked, query } = codebase;
  const goal = { title: spec.title, goal: spec.goal, criteria: spec.criteria.map(({ text }) => text) };
  const [read, related] = [[] as Passage[], [] as Passage[]];
  let shown: object = { outline: outlineOf(ranked, FOR_THE_OUTLINE), topFiles: shallowest(paths, MAX_PATHS_SHOWN) };
  for (let round = 1; round <= ROUNDS; round++) {
    const answer = await ask(exploreStep, { ...goal, round, ...shown });
    const results = await lookUp(answer, codebase);
    const taken = (isRead: boolean) =>
      results
        .filter((result) => result.isRead === isRead)
        .flatMap(({ found }) => found.slice(0, isRead ? MAX_TAKEN : 1));
    const fresh = taken(true).filter((passage) => !read.includes(passage));
    read.push(...fresh);
    related.push(...taken(false));
    if (!answer.wantsAnotherRound) break;
    shown = {
      alreadyRead: read.map(({ path, name, line }) => `${path}#${name ?? line}`),
      code: showCode(fresh, query, FOR_A_LATER_ROUND),
      outline: outlineOf(
        results.flatMap(({ found }) => found.slice(0, MAX_LISTED)).filter((one) => !read.includes(one)),
        FOR_A_LATER_ROUND / 2,
      ),
      notFound: results.filter(({ found }) => found.length === 0).map(({ request }) => request),
    };
  }
  return showCode([...read, ...related, ...ranked], query, FOR_THE_TECH_LEAD);
}

async function lookUp({ read, usesOf, search }: Answer, codebase: Codebase) {
  const results: { request: string; found: Passage[]; isRead: boolean }[] = [];
  const add = async (requests: readonly string[], find: (request: string) => Promise<Passage[]>, isRead = false) => {
    for (const request of requests.slice(0, MAX_REQUESTS))
      results.push({ request, found: await find(request), isRead });
  };
  await add(read, codebase.find, true);
  await add(usesOf, codebase.callersOf);
  await add(usesOf, codebase.testsOf);
  await add(search, codebase.search);
  return results;
}
