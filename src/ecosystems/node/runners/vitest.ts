import { readEach } from "../../runner.ts";
import { optionIn, valuesOf, without, words } from "../../script.ts";
import { startedBy } from "../../suite.ts";
import { readJest } from "../jest-report.ts";
import { type NodeRunner, namePattern, selectedFiles, withoutFiles } from "./node-runner.ts";

export const vitest: NodeRunner = {
  name: "vitest",
  direct: "vitest run",
  programIn: (command) => (command[1] === "bench" ? undefined : startedBy(/^vitest$/)(command)),
  canSelect: true,
  picksFiles: true,
  invoke({ args, selection, report }) {
    const pattern = namePattern(selection);
    const options = pattern
      ? /^(?:--outputFile(?:\.json)?|--bail|-t|--testNamePattern)$/
      : /^--(?:outputFile(?:\.json)?|bail)$/;
    const own = without(args.slice(Number(/^(?:run|watch|dev)$/.test(args[0]?.value ?? ""))), {
      switches: /^(?:--(?:run|watch|ui)|-w)$/,
      options,
    });
    const ours = [
      ...(optionIn(valuesOf(own), /^--reporter$/).length > 0 ? [] : ["--reporter=default"]),
      ...["--reporter=json", `--outputFile.json=${report}`, "--bail=0"],
      ...(pattern ? [`--testNamePattern=${pattern}`] : []),
    ];
    // The files come first, since `--coverage` would take one for its value.
    return { args: [...words("run"), ...selectedFiles(selection), ...words(...ours), ...withoutFiles(own, selection)] };
  },
  read: ({ reports, failure }) => readEach(reports, (text) => readJest(text, { unfinished: failure && "pending" })),
};
