import type { Ports } from "../../config/ports.ts";
import type { Change } from "../../core/change.ts";
import { tagsIn } from "../../core/tags.ts";
import type { DeclaredTest, TestFile } from "../../ecosystems/ecosystem.ts";
import { allowsInlineTests, isReportedAs, withItsTests } from "../../ecosystems/languages.ts";
import { editsToTests, type TestEdit } from "../../ecosystems/test-edits.ts";
import { testFileMatcher } from "../../ecosystems/test-files.ts";
import { type Evidence, nameOf } from "../../evidence/evidence.ts";
import { fingerprintOf } from "./fingerprint.ts";
import type { Blocker, Submission } from "./types.ts";

type Loss = { readonly tag: string; readonly loss?: string; readonly path?: string };

/**
 * A test that proved earlier work may be renamed, moved or added to, but not lost, skipped, broken or weakened. That
 * holds also where it would still pass, and where no contract applies and so no run is looked at.
 */
export async function guardEarlierProof(
  submission: Submission,
  { config }: Ports,
): Promise<{ blockers: Blocker[]; warnings: string[] }> {
  const { contract, changes } = submission;
  const isEarlier = (tag: string) => tag.includes(".") && !contract?.due.some((criterion) => criterion.tag === tag);
  const tagsOf = (titles: readonly string[], isIt: (titles: readonly string[]) => boolean) =>
    [
      ...tagsIn(titles.join(" ")),
      ...(contract?.earlier ?? []).filter((one) => isIt(one.titles)).map(({ tag }) => tag),
    ].filter(isEarlier);

  const { before, after } = await versionsOf(submission, testFileMatcher(config.checks.testFiles));
  const inTheDiff = editsToTests(before, after).flatMap((edit) =>
    edit.now?.text === edit.was.text
      ? []
      : tagsOf([...edit.was.within, ...edit.was.name], (titles) => isReportedAs(edit.was, titles)).flatMap((tag) =>
          isOnlyRenamed(edit) ? [] : [{ tag, loss: lossIn(edit), path: edit.was.path }],
        ),
  );
  const inOtherLanguages = before
    .filter(({ tests }) => tests.length === 0)
    .flatMap(({ path, text }) => tagsIn(text).map((tag) => ({ tag, path, loss: "is gone" })))
    .filter(({ tag }) => isEarlier(tag) && !after.some(({ text }) => tagsIn(text).includes(tag)));
  const evidence = contract?.evidence.state === "found" ? contract.evidence.evidence : undefined;
  const inTheRuns = lossesIn(evidence).flatMap(({ titles, file, loss }) =>
    tagsOf(titles, (other) => other.at(-1) === titles.at(-1)).map((tag) => ({ tag, loss, path: file })),
  );

  const all: Loss[] = [...inTheDiff, ...inOtherLanguages, ...inTheRuns];
  const blockers: Blocker[] = [];
  const warnings: string[] = [];
  for (const tag of new Set(all.map((one) => one.tag))) {
    const own = all.filter((one) => one.tag === tag);
    const loss = own.find((one) => one.loss)?.loss;
    const fingerprint = fingerprintOf(changes.filter((change) => own.some(({ path }) => path === oldPathOf(change))));
    if (loss)
      blockers.push({
        id: tag,
        text: `The test that proved ${tag} ${loss}`,
        next: "restore what it checked",
        fingerprint,
      });
    else warnings.push(`A test that proved ${tag} was edited`);
  }
  return { blockers, warnings };
}

function lossIn({ was, now }: TestEdit): string | undefined {
  if (!now) return "is gone";
  if (!was.checks || !now.checks) return undefined;
  const { assertions, skips, values } = now.checks;
  if (skips > was.checks.skips) return "is now skipped";
  const isWeaker = assertions < was.checks.assertions || was.checks.values.some((value) => !values.includes(value));
  return isWeaker ? "has lost an assertion, or a value that it checked" : undefined;
}

function isOnlyRenamed({ was, now }: TestEdit): boolean {
  const essenceOf = ({ text, name }: DeclaredTest) => text.replace(name[0] ?? "", "").replace(/[\s,;"'`]/g, "");
  return now !== undefined && essenceOf(was) === essenceOf(now);
}

function lossesIn(evidence: Evidence | undefined) {
  const { tests = [], oldTests = [] } = evidence ?? {};
  return [
    ...tests
      .filter(({ after, failsAtBase }) => after === "failed" && !failsAtBase)
      .map((test) => ({ ...test, loss: "now fails" })),
    ...tests
      .filter(({ after, before }) => after === "skipped" && before === "passed")
      .map((test) => ({ ...test, loss: "is now skipped" })),
    ...oldTests.filter(({ outcome }) => outcome === "passed").map((test) => ({ ...test, loss: "no longer runs" })),
  ];
}

/** Only files that hold a tag are parsed, unless an untagged test has proved something. */
async function versionsOf({ contract, changes, head, start }: Submission, isTestFile: (path: string) => boolean) {
  const mayHoldTests = (path: string) => isTestFile(path) || allowsInlineTests(path);
  const hasUntagged = contract?.earlier.some((test) => !tagsIn(nameOf(test)).includes(test.tag));
  const [before, after] = [[] as TestFile[], [] as TestFile[]];
  for (const path of changes
    .filter(({ isAdded }) => !isAdded)
    .map(oldPathOf)
    .filter(mayHoldTests)) {
    const text = (await start.read(path)) ?? "";
    if (hasUntagged || tagsIn(text).length > 0) before.push(await withItsTests({ path, text }));
  }
  for (const { path } of changes.filter(
    (change) => before.length > 0 && !change.isRemoved && mayHoldTests(change.path),
  ))
    after.push(await withItsTests({ path, text: (await head.read(path)) ?? "" }));
  return { before, after };
}

function oldPathOf({ path, previousPath = path }: Change): string {
  return previousPath;
}
