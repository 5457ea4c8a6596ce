import { readTap } from "../../../evidence/tap.ts";
import type { TestCase } from "../../../evidence/test-case.ts";
import { without, words } from "../../script.ts";
import { startedBy } from "../../suite.ts";
import { type NodeRunner, namePattern, selectedFiles, withoutFiles } from "./node-runner.ts";

export const tap: NodeRunner = {
  name: "tap",
  direct: "tap",
  programIn: (command) => (command[1] === "run" && startedBy(/^tap$/)(command) ? 2 : startedBy(/^tap$/)(command)),
  canSelect: true,
  picksFiles: true,
  invoke({ args, selection }) {
    const own = without(args, { switches: /^(?:--bail|-b|-R\w+)$/, options: /^(?:--reporter|-R)$/ });
    const pattern = namePattern(selection);
    const ours = words("--reporter=tap", "--no-bail", ...(pattern ? [`--grep=/^${pattern}/`] : []));
    return { args: [...ours, ...withoutFiles(own, selection), ...selectedFiles(selection)] };
  },
  read({ stdout }) {
    // The first level is the files. At the second, an assertion that stands in no test is one by itself.
    const { cases, problem } = readTap(stdout, { testDepth: 1 });
    return { cases: cases.flatMap(inItsFile), problem };
  },
};

function inItsFile(test: TestCase): TestCase[] {
  const [file = "", ...titles] = test.titles;
  if (titles.length > 0) return [{ ...test, file, titles, id: titles[0] }];
  return test.outcome === "failed" ? [{ ...test, file, isWholeFile: true }] : [];
}
