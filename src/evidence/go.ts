import { z } from "zod";
import { type Reading, unreadable } from "../core/problem.ts";
import { parseJson } from "./json.ts";
import type { Outcome, TestCase } from "./test-case.ts";

const OUTCOMES: { readonly [action: string]: Outcome } = { pass: "passed", fail: "failed", skip: "skipped" };

const eventSchema = z.object({
  Action: z.string(),
  Package: z.string(),
  Test: z.string().optional(),
  Output: z.string().optional(),
});

export function isGoOutput(text: string): boolean {
  return /^\{.*"Action":"/m.test(text.slice(0, 100_000));
}

/** Reads the events of `go test -json`. A package that fails with no failing test counts as one failure. */
export function readGo(text: string): Reading<TestCase[]> {
  const unfinished = new Set<string>();
  const outputs = new Map<string, string>();
  const parents = new Set<string>();
  const failingParents = new Set<string>();
  const cases: TestCase[] = [];
  let hasResult = false;
  for (const line of text.split("\n")) {
    const event = line.startsWith("{") ? parseJson(line, eventSchema).value : undefined;
    if (!event) continue;
    const titles = [event.Package, ...(event.Test?.split("/") ?? [])];
    const id = titles.join("\n");
    const outcome = OUTCOMES[event.Action];
    if (event.Action === "start") unfinished.add(id);
    if (event.Output) outputs.set(id, ((outputs.get(id) ?? "") + event.Output).slice(0, 2_000));
    if (!outcome) continue;

    unfinished.delete(id);
    hasResult = true;
    const isLeaf = event.Test !== undefined && !parents.has(id);
    if (isLeaf || (outcome === "failed" && !failingParents.has(id))) {
      cases.push({ titles, outcome, error: outcome === "failed" ? outputs.get(id) : undefined });
    }
    for (let depth = 1; depth < titles.length; depth++) {
      parents.add(titles.slice(0, depth).join("\n"));
      if (outcome === "failed") failingParents.add(titles.slice(0, depth).join("\n"));
    }
    outputs.delete(id);
  }
  return unfinished.size > 0 || !hasResult
    ? unreadable("go's output is cut off: a package gave no result")
    : { value: cases, problems: [] };
}
