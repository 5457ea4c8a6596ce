import type { Probe, TestRun } from "../../evidence/evidence.ts";
import { namesIn } from "../../spec/code-names.ts";
import { inBackticks } from "../../thread/markdown.ts";
import { A_REFUSAL, doubtAbout, NOTHING, type Shortfall } from "./doubts.ts";
import type { Due } from "./types.ts";

const ONLY_NO_CRASH =
  /(?:\bnot|n['’]t|\bno longer|\bnever|\bwithout|\bno)\s+(?:\S+ ){0,2}(?:throw|crash|rais|panic|hang|fail|error|exception|overflow|deadlock)/i;
const A_RESULT = /\b(?:returns?|gives?|yields?|instead|rather)\b/i;
const ANOTHER_NAME = /\b(?:alias(?:es)?|another name|synonym|same as)\b/i;
const ONLY_A_NAME = /\b(?:(?:re-?)?export(?:s|ed)|import(?:ed|able))\b/i;

/**
 * Whether a test that passes in the hollow run may still prove its criterion, because that asks for what a hollow change
 * has too: that a working function is exported or has another name, or that a new one, which others show to be no stub, gives nothing.
 */
export function asksForNoMore(
  test: TestRun,
  { text }: Due,
  probes: readonly Probe[],
  others: readonly TestRun[],
): boolean {
  const index = probes.findIndex(({ names, defined }) => defined.length > 0 && names.join() === namesIn(text).join());
  if (test.hollow !== "passed" || test.lacksAssertion) return false;
  if (ANOTHER_NAME.test(text)) return index < 0 || test.reach?.[index] === "needs";
  if (index < 0) return false;
  const [reach, prose] = [test.reach?.[index], text.replace(/`[^`]*\([^`]*`/g, "")];
  if (!probes[index]?.isNew) return reach === "needs" && ONLY_A_NAME.test(prose) && !A_RESULT.test(prose);
  return reach === "calls" && NOTHING.test(prose) && others.some((other) => other.reach?.[index] === "needs");
}

/** Evidence of release 0.1.0 has no probes, and is held to none. */
export function shortfallOf(test: TestRun, { text }: Due, probes: readonly Probe[] | undefined): Shortfall | undefined {
  if (!probes) return undefined;
  const names = namesIn(text);
  const reachIn = (probe: Probe) => test.reach?.[probes.indexOf(probe)] ?? "unknown";
  const own = probes.find((probe) => probe.names.join() === names.join());
  // A criterion may have come, or been reworded, after the checks ran.
  const partial = probes.find(
    (probe) =>
      probe.defined.length > 0 &&
      probe.defined.every((name) => names.includes(name)) &&
      /needs|calls/.test(reachIn(probe)),
  );
  const probe = own ?? partial;
  if (!probe && names.length > 0)
    return { fault: "ran before this criterion was known to the checks", next: () => "run the checks again" };

  const defined = probe?.defined.map(inBackticks).join(" or ") ?? "";
  const spoken = text
    .match(/`[^`]+`/g)
    ?.join()
    .split(/\W+/);
  const isSpoken = (name: string) => name !== "" && spoken?.includes(name);
  const unread = probe?.unread?.find(isSpoken);
  const unused = unread ?? (A_REFUSAL.test(text) ? undefined : probe?.onlyChecked?.find(isSpoken));
  if (unused)
    return {
      fault: `passes although ${defined} ${unread ? "never reads" : "only checks"} ${inBackticks(unused)}`,
      next: (title) => `use ${inBackticks(unused)}, and make ${title} depend on it`,
    };
  if (probe && defined !== "" && reachIn(probe) === "misses")
    return {
      fault: `still passes when the product's ${defined} only throws`,
      next: (title) => `make ${title} go through the product's ${defined}`,
    };
  if (probe && defined !== "" && reachIn(probe) === "idles")
    return {
      fault: `still passes when the product's ${defined} does nothing`,
      next: (title) => `make ${title} assert what ${defined} does`,
    };
  if (probe && defined !== "" && reachIn(probe) === "unknown")
    return {
      fault: `gave no result with ${defined} altered, so it is not known to reach that`,
      next: () => "let the tests build without a check of the code's style",
    };
  const doubt = doubtAbout(test, text);
  if (doubt) return doubt;
  const measure = defined !== "" ? probe : probes.find((one) => one.names.length === 0);
  const reach = measure ? reachIn(measure) : "unknown";
  if (!test.lacksAssertion || reach === "needs" || (ONLY_NO_CRASH.test(text) && !A_RESULT.test(text))) return undefined;
  const fault = reach === "unknown" ? "has no assertion of its own" : "asserts nothing";
  return { fault, next: (title) => `make ${title} assert the result` };
}
