import { readEach } from "../../runner.ts";
import { optionIn, valuesOf, without, words } from "../../script.ts";
import { startedBy } from "../../suite.ts";
import { readJest } from "../jest-report.ts";
import { type NodeRunner, namePattern, narrowedToFiles } from "./node-runner.ts";

export const vitest: NodeRunner = {
  name: "vitest",
  direct: "vitest run",
  programIn: (command) => (command[1] === "bench" ? undefined : startedBy(/^vitest$/)(command)),
  canSelect: true,
  invoke({ args, selection, report }) {
    const pattern = namePattern(selection);
    const options = pattern
      ? /^(?:--outputFile(?:\.json)?|--bail|-t|--testNamePattern)$/
      : /^--(?:outputFile(?:\.json)?|bail)$/;
    const own = without(args, { switches: /^(?:run|watch|dev|--(?:run|watch|ui)|-w)$/, options });
    const ours = [
      ...(optionIn(valuesOf(own), /^--reporter$/).length > 0 ? [] : ["--reporter=default"]),
      ...["--reporter=json", `--outputFile.json=${report}`, "--bail=0"],
      ...(pattern ? [`--testNamePattern=${pattern}`] : []),
    ];
    // The files come first, since `--coverage` would take one for its value.
    const files = selection?.files.length ?? 0;
    const narrowed = narrowedToFiles(own, selection);
    const split = narrowed.length - files;
    return { args: [...words("run"), ...narrowed.slice(split), ...words(...ours), ...narrowed.slice(0, split)] };
  },
  read: ({ reports }) => readEach(reports, readJest),
};
