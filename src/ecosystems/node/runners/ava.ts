import { readTap } from "../../../evidence/tap.ts";
import type { TestCase } from "../../../evidence/test-case.ts";
import { idsOf, NO_TEST } from "../../runner.ts";
import { without, words } from "../../script.ts";
import { startedBy } from "../../suite.ts";
import { type NodeRunner, selectedFiles, withoutFiles } from "./node-runner.ts";

/** What ava reports as a test, though it is about a file. */
const FILE_FAILED =
  /^(?:(\S+) exited (?:with a non-zero|due to)|(?:Uncaught exception|Unhandled rejection|No tests found) in (\S+?),?(?: |$))/;
const HOOK = /^(?:before|after)(?:Each)?(?:\.always)? hook(?: for (.*))?$/;

export const ava: NodeRunner = {
  name: "ava",
  direct: "ava",
  programIn: startedBy(/^ava$/),
  canSelect: true,
  picksFiles: true,
  invoke({ args, selection }) {
    const own = without(args, { switches: /^(?:--(?:tap|verbose|watch|fail-fast)|-[tvw])$/ });
    const titles = selection && !selection.isWholeFiles ? [NO_TEST, ...idsOf(selection)] : [];
    // In a pattern, a leading `!` negates. It has no escape.
    const matches = titles.map((title) => `--match=${title.replace(/^!|\\/g, "*")}`);
    return {
      args: [
        ...withoutFiles(own, selection),
        ...selectedFiles(selection),
        ...words("--tap", "--no-fail-fast", ...matches),
      ],
    };
  },
  read({ stdout }) {
    const { cases, problem } = readTap(stdout);
    const isStuck = /^# Exited because no new tests completed/m.test(stdout);
    return { cases: cases.map(asTest), problem: isStuck ? "stopped before its last test" : problem };
  },
};

/** ava puts a part of the file's path before a title, but which part depends on what other files run. */
function asTest(test: TestCase): TestCase {
  const [whole = ""] = test.titles;
  const [, exited, file = exited] = FILE_FAILED.exec(whole) ?? [];
  if (file !== undefined && test.outcome === "failed") return { ...test, titles: [file], file, isWholeFile: true };
  const title = whole.split(" › ").at(-1) ?? "";
  const hook = HOOK.exec(title);
  return hook ? { ...test, titles: [hook[1] ?? title] } : { ...test, titles: [title] };
}
