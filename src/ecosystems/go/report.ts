import { z } from "zod";
import { parseJson } from "../../evidence/json.ts";
import type { Outcome, Report, TestCase } from "../../evidence/test-case.ts";

const OUTCOMES: { readonly [action: string]: Outcome } = { pass: "passed", fail: "failed", skip: "skipped" };

const eventSchema = z.object({
  Action: z.string(),
  Package: z.string(),
  Test: z.string().optional(),
  Output: z.string().optional(),
  Elapsed: z.number().default(0),
});

export function isGoOutput(text: string): boolean {
  return /^\{.*"Action":"/m.test(text.slice(0, 100_000));
}

/** Reads the events of `go test -json`. A package that fails with no failing test counts as one failure. */
export function readGo(text: string): Report {
  const unfinished = new Set<string>();
  const outputs = new Map<string, string>();
  const parents = new Set<string>();
  const failingParents = new Set<string>();
  const cases: TestCase[] = [];
  let [hasResult, hasPanicked] = [false, false];
  for (const line of text.split("\n")) {
    const event = line.startsWith("{") ? parseJson(line, eventSchema).value : undefined;
    if (!event) continue;
    const titles = [event.Package, ...(event.Test?.split("/") ?? [])];
    const key = titles.join("\n");
    const outcome = OUTCOMES[event.Action];
    if (event.Action === "start" || event.Action === "run") unfinished.add(key);
    if (event.Output) outputs.set(key, ((outputs.get(key) ?? "") + event.Output).slice(0, 2_000));
    if (!outcome) continue;

    unfinished.delete(key);
    hasResult = true;
    const error = outcome === "failed" ? outputs.get(key) : undefined;
    hasPanicked ||= /^panic: /m.test(error ?? "");
    const isLeaf = event.Test !== undefined && !parents.has(key);
    if (isLeaf || (outcome === "failed" && !failingParents.has(key))) {
      cases.push({
        titles,
        id: event.Test,
        outcome,
        error,
        milliseconds: event.Elapsed * 1000,
        isWholeFile: !event.Test,
      });
    }
    for (let depth = 1; depth < titles.length; depth++) {
      parents.add(titles.slice(0, depth).join("\n"));
      if (outcome === "failed") failingParents.add(titles.slice(0, depth).join("\n"));
    }
    outputs.delete(key);
  }
  if (hasPanicked) return { cases, problem: "panicked, which ends a package's tests" };
  return {
    cases,
    problem: unfinished.size > 0 || !hasResult ? "go's output is cut off: a package gave no result" : undefined,
  };
}
