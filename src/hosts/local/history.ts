import type { Config } from "../../config/schema.ts";
import { languageOf } from "../../ecosystems/languages.ts";
import { isProse, testFileMatcher } from "../../ecosystems/test-files.ts";
import { focusOf } from "../../runner/focus.ts";
import { git } from "../../runner/git.ts";
import { changesSince, repoAt } from "../../runner/local-repo.ts";

export const MAX_COMMITS_SEARCHED = 1_000;

export type Commit = { readonly head: string; readonly before: string; readonly subject: string };

/** The commits of this branch that changed both code and tests, newest first. A merge stands for all that it brought. */
export async function* commitsWithTests(root: string, config: Config): AsyncGenerator<Commit> {
  const isTestFile = testFileMatcher(config.checks.testFiles);
  const log = await git(
    root,
    "log",
    "--first-parent",
    "--no-show-signature",
    `--max-count=${MAX_COMMITS_SEARCHED}`,
    "--format=%H %P%x09%s",
    "HEAD",
    "--",
  );
  const isKnown = (await repoAt(root, "HEAD").paths()).some((path) => !isTestFile(path) && languageOf(path));
  for (const line of log.split("\n")) {
    const [, head, before, subject = ""] = /^(\w+) (\w+)[\w ]*\t(.*)$/.exec(line) ?? [];
    if (head === undefined || before === undefined) continue;
    const changes = await changesSince(root, before, head);
    if (!changes.some(({ path }) => !isTestFile(path) && (isKnown ? languageOf(path) : !isProse(path)))) continue;
    const { changed } = await focusOf({ before: repoAt(root, before), after: repoAt(root, head), changes, isTestFile });
    if (changed.length > 0) yield { head, before, subject };
  }
}
