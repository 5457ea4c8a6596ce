import type { Ports } from "../../config/ports.ts";
import type { File } from "../../core/repo.ts";
import { allowsInlineTests } from "../../ecosystems/languages.ts";
import { testFileMatcher } from "../../ecosystems/test-files.ts";
import { nameOf, type TestRun } from "../../evidence/evidence.ts";
import { bodyFrom, countAssertions, sourceOfTest, withoutComments } from "../../evidence/test-source.ts";
import { tagsIn } from "../../spec/tags.ts";
import { oneLine } from "../../thread/markdown.ts";
import { fingerprintOf } from "./fingerprint.ts";
import type { Blocker, Submission } from "./types.ts";

const SKIP =
  /\b(?:test|it|describe|suite)\.(?:skip|todo)\b|\bx(?:it|test|describe)\(|\bskip: *(?!false)|mark\.(?:skip|xfail)|#\[ignore|@Disabled|@Ignore|\bt\.[Ss]kip/g;
const LITERAL = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\b\d+(?:\.\d+)?\b|\b(?:true|false|True|False)\b/g;

/** A criterion that was proved earlier, and the means to find its tests in a file's text and in a run. */
type Guarded = { readonly tag: string; bodiesIn(text: string): string[]; isOwn(test: TestRun): boolean };

/** A test that proved earlier work may be renamed, moved or added to, but not lost, skipped, broken or weakened. */
export async function guardEarlierProof(
  submission: Submission,
  { config }: Ports,
): Promise<{ blockers: Blocker[]; warnings: string[] }> {
  const { contract, changes, head, start } = submission;
  const isTestFile = testFileMatcher(config.checks.testFiles);
  const touched = changes.filter(
    ({ path, previousPath = path }) => isTestFile(previousPath) || isTestFile(path) || allowsInlineTests(path),
  );
  const before: File[] = [];
  const after: File[] = [];
  for (const { path, previousPath = path, isRemoved, isAdded } of touched) {
    if (!isAdded) before.push({ path, text: withoutComments((await start.read(previousPath)) ?? "") });
    if (!isRemoved && (isTestFile(path) || allowsInlineTests(path)))
      after.push({ path, text: withoutComments((await head.read(path)) ?? "") });
  }

  const evidence = contract?.evidence.state === "found" ? contract.evidence.evidence : undefined;
  const runs = evidence && evidence.counts.passed + evidence.counts.failed > 0 ? evidence.tests : undefined;
  const blockers: Blocker[] = [];
  const warnings: string[] = [];
  for (const guarded of guardedIn(submission, before, runs ?? [])) {
    const { tag, bodiesIn } = guarded;
    const [was, is] = [before, after].map((files) => files.flatMap(({ text }) => bodiesIn(text)));
    const loss = lossOf(was ?? [], is ?? [], after, runs?.filter(guarded.isOwn));
    const concerned = touched.filter(({ path }) =>
      before.some((file) => file.path === path && bodiesIn(file.text).length > 0),
    );
    if (loss)
      blockers.push({
        id: tag,
        text: `The test that proved ${tag} ${loss}`,
        next: "restore what it checked",
        fingerprint: fingerprintOf(concerned),
      });
    else if (is?.length && was?.some((body) => !is.some((other) => essenceOf(other) === essenceOf(body))))
      warnings.push(`A test that proved ${tag} was edited`);
  }
  return { blockers, warnings };
}

function guardedIn({ contract }: Submission, before: readonly File[], runs: readonly TestRun[]): Guarded[] {
  const isEarlier = (tag: string) => tag.includes(".") && !contract?.due.some((criterion) => criterion.tag === tag);
  const tags = [...new Set([...before.map(({ text }) => text), ...runs.map(nameOf)].flatMap(tagsIn))].filter(isEarlier);
  const byTag = tags.map(
    (tag): Guarded => ({
      tag,
      bodiesIn: (text) => taggedBodies(text, tag),
      isOwn: (test) => tagsIn(nameOf(test)).includes(tag),
    }),
  );
  const byName = (contract?.earlier ?? [])
    .filter((earlier) => isEarlier(earlier.tag) && !tagsIn(nameOf(earlier)).includes(earlier.tag))
    .map(
      (earlier): Guarded => ({
        tag: earlier.tag,
        bodiesIn: (text) => [sourceOfTest(text, earlier.titles) ?? []].flat(),
        isOwn: (test) => test.titles.at(-1) === earlier.titles.at(-1),
      }),
    );
  return [...byTag, ...byName];
}

/** Each line that holds the tag, with the line above for a decorator, and the test or the suite below. */
function taggedBodies(text: string, tag: string): string[] {
  const lines = text.split("\n");
  return lines.flatMap((line, index) => {
    if (!tagsIn(line).includes(tag)) return [];
    const marks =
      `${lines
        .slice(Math.max(0, index - 2), index)
        .filter((above) => /^\s*(?:@|#\[)/.test(above))
        .join(" ")} ${line}`.match(SKIP) ?? [];
    const indent = line.search(/\S/);
    const end = lines.findIndex((below, at) => at > index && below.trim() !== "" && below.search(/\S/) <= indent);
    const rest = [
      line.replace(/^.*?(?:["'`],|\)\s*(?:->[^{:]*)?[{:]|\(\) throws.*)/, ""),
      ...lines.slice(index + 1, end < 0 ? undefined : end),
    ].join("\n");
    return [`${marks.join(" ")} ${/\b(?:describe|suite|class)\b/.test(line) ? rest : bodyFrom(rest, 0)}`];
  });
}

function lossOf(
  was: readonly string[],
  is: readonly string[],
  after: readonly File[],
  runs: readonly TestRun[] | undefined,
): string | undefined {
  if (runs?.some((test) => test.after === "failed" && !test.failsAtBase)) return "now fails";
  if (runs?.some((test) => test.after === "skipped" && test.before === "passed")) return "is now skipped";
  if (was.length === 0) return undefined;
  const [old, now] = [was.join("\n"), is.join("\n")];
  if (is.length === 0) {
    const isRenamed = was.every(
      (body) => countAssertions(body) > 0 && after.some(({ text }) => essenceOf(text).includes(essenceOf(body))),
    );
    return isRenamed ? undefined : "is gone";
  }
  if ((now.match(SKIP)?.length ?? 0) > (old.match(SKIP)?.length ?? 0)) return "is now skipped";
  if (runs?.length === 0) return "no longer runs";
  const literals = (source: string) =>
    (source.match(LITERAL) ?? []).map((literal) => literal.replace(/^["']|["']$/g, ""));
  const isWeaker =
    countAssertions(now) < countAssertions(old) || literals(old).some((literal) => !literals(now).includes(literal));
  return isWeaker ? "has lost an assertion, or a value that it checked" : undefined;
}

/** Code without its layout, its quotes' style and the brackets that close it. */
function essenceOf(source: string): string {
  return oneLine(source)
    .replace(/["'`]/g, '"')
    .replace(/[\s,;]/g, "")
    .replace(/[)}]+$/, "");
}
