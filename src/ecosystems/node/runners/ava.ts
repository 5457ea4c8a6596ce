import { readTap } from "../../../evidence/tap.ts";
import type { TestCase } from "../../../evidence/test-case.ts";
import { idsOf, NO_TEST } from "../../runner.ts";
import { without, words } from "../../script.ts";
import { startedBy } from "../../suite.ts";
import { type NodeRunner, selectedFiles, withoutFiles } from "./node-runner.ts";

/** What ava reports as a test, though it is about a file. */
const FILE_FAILED =
  /^(?:(\S+) exited (?:with a non-zero|due to)|(?:Uncaught exception|Unhandled rejection|No tests found) in (\S+?),?(?: |$))/;
const A_TEST_FILE = /(?:^|[/._-])(?:tests?|spec)[/._-](?:.*\.)?[cm]?[jt]sx?$/;
const STUCK = /Exited because no new tests completed/;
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
  read({ stdout, paths, selected }) {
    const { cases, problem } = readTap(stdout);
    // When one test hangs, ava fails all that have not ended.
    const ended = cases.filter(({ error = "" }) => !STUCK.test(error));
    const isStuck = ended.length < cases.length || new RegExp(`^# ${STUCK.source}`, "m").test(stdout);
    const fileOf = filesByPrefix(selected ?? paths.filter((path) => A_TEST_FILE.test(path)), !!selected);
    return {
      cases: ended.map((test) => asTest(test, fileOf)),
      problem: isStuck ? "stopped before its last test" : problem,
    };
  },
};

/** ava puts a part of the file's path before a title, but which part depends on what other files run. */
function asTest(test: TestCase, fileOf: (prefix: readonly string[]) => string | undefined): TestCase {
  const [whole = ""] = test.titles;
  const [, exited, file = exited] = FILE_FAILED.exec(whole) ?? [];
  if (file !== undefined && test.outcome === "failed") return { ...test, titles: [file], file, isWholeFile: true };
  const parts = whole.split(" › ");
  const title = parts.pop() ?? "";
  return { ...test, titles: [HOOK.exec(title)?.[1] ?? title], file: fileOf(parts) };
}

/** Finds the one file that a prefix can stand for. It lacks the extension and what marks a test, and a lone file has none. */
function filesByPrefix(files: readonly string[], areAllRun: boolean) {
  const named = files.map((path) => ({
    path,
    prefix: `/${path}`.replace(/\/(?:__tests__(?=\/)|test-)|\.(?:spec|test)(?=\.)|\.\w+$/g, (part) =>
      part === "/test-" ? "/" : "",
    ),
  }));
  const found = new Map<string, string | undefined>();
  return (parts: readonly string[]) => {
    const end = `/${parts.join("/")}`;
    if (areAllRun && files.length === 1) return files[0];
    if (!found.has(end)) {
      const [only, other] = named.filter(({ prefix }) => prefix.endsWith(end));
      found.set(end, other ? undefined : only?.path);
    }
    return found.get(end);
  };
}
