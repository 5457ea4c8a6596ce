import { readEach } from "../../runner.ts";
import { programName, without, words } from "../../script.ts";
import { readJest } from "../jest-report.ts";
import { type NodeRunner, namePattern, narrowedToFiles } from "./node-runner.ts";

const PASSES_ARGUMENTS_ON = /^(?:react-scripts|craco|react-app-rewired|tsdx|dts|kcd-scripts)$/;

export const jest: NodeRunner = {
  name: "jest",
  direct: "jest",
  programIn([program, verb]) {
    if (programName(program) === "jest") return 1;
    return PASSES_ARGUMENTS_ON.test(programName(program)) && verb === "test" ? 2 : undefined;
  },
  canSelect: true,
  invoke({ args, selection, report }) {
    const pattern = namePattern(selection);
    const options = pattern ? /^(?:--outputFile|-t|--testNamePattern)$/ : /^--outputFile$/;
    const own = without(args, { switches: /^(?:--(?:json|ci|bail|watch|watchAll)|-b)$/, options });
    const ours = words(
      "--ci",
      "--json",
      `--outputFile=${report}`,
      "--bail=0",
      ...(pattern ? [`--testNamePattern=${pattern}`] : []),
    );
    const files = selection?.files.length ?? 0;
    if (files === 0) return { args: [...own, ...ours] };
    // A switch stands before the files, since an option that takes a list would take them too.
    const narrowed = narrowedToFiles(own, selection);
    return { args: [...narrowed.slice(0, -files), ...ours, ...words("--runTestsByPath"), ...narrowed.slice(-files)] };
  },
  read: ({ reports }) => readEach(reports, readJest),
};
