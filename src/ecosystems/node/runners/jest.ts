import { readEach } from "../../runner.ts";
import { programName, without, words } from "../../script.ts";
import { readJest } from "../jest-report.ts";
import { type NodeRunner, namePattern, reporter, requiring, selectedFiles, withoutFiles } from "./node-runner.ts";

const PASSES_ARGUMENTS_ON = /^(?:react-scripts|craco|react-app-rewired|tsdx|dts|kcd-scripts)$/;

export const jest: NodeRunner = {
  name: "jest",
  direct: "jest",
  programIn([program, verb]) {
    if (programName(program) === "jest") return 1;
    return PASSES_ARGUMENTS_ON.test(programName(program)) && verb === "test" ? 2 : undefined;
  },
  canSelect: true,
  picksFiles: true,
  invoke(request) {
    const { args, selection, report } = request;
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
    // Ours come last and begin with `--ci`, which is how the hook tells them.
    const files = selection?.files.length ? [...words("--runTestsByPath"), ...selectedFiles(selection)] : [];
    return {
      args: [...withoutFiles(own, selection), ...ours, ...files],
      options: { NODE_OPTIONS: requiring(reporter(request, "jest.cjs")) },
    };
  },
  read: ({ reports }) => readEach(reports, readJest),
};
