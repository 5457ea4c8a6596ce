import { readEvents } from "../../events.ts";
import type { Request } from "../../runner.ts";
import { programName, without, words } from "../../script.ts";
import { type NodeRunner, namePattern, reporter, selectedFiles, withoutFiles } from "./node-runner.ts";

export const nodeTest: NodeRunner = {
  name: "node:test",
  direct: "node --test",
  programIn: ([program, ...args]) =>
    /^(?:node|tsx)$/.test(programName(program)) && args.includes("--test") ? 1 : undefined,
  canSelect: true,
  picksFiles: true,
  nodeOptions: (request) =>
    reporters(request)
      .map((option) => JSON.stringify(option))
      .join(" "),
  invoke(request) {
    const { args, selection } = request;
    const pattern = namePattern(selection);
    // Node runs what any one pattern matches, and wants a destination for each reporter.
    const options = pattern
      ? /^--test-(?:reporter(?:-destination)?|name-pattern)$/
      : /^--test-reporter(?:-destination)?$/;
    const own = [
      ...withoutFiles(without(args, { switches: /^--watch$/, options }), selection),
      ...selectedFiles(selection),
    ];
    return { args: [...words(...reporters(request), ...(pattern ? [`--test-name-pattern=^${pattern}`] : [])), ...own] };
  },
  read: readEvents,
};

function reporters(request: Request): string[] {
  return ["spec", reporter(request, "node-test.cjs")].flatMap((name) => [
    `--test-reporter=${name}`,
    "--test-reporter-destination=stdout",
  ]);
}
