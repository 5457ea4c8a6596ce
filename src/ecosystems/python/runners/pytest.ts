import { join } from "node:path";
import { readEvents } from "../../events.ts";
import type { Request, Runner } from "../../runner.ts";
import { words } from "../../script.ts";
import { startedBy } from "../../suite.ts";
import { moduleIn } from "./interpreter.ts";

const OPTIONS = ["-p", "throughline_pytest", "--continue-on-collection-errors", "--maxfail=0"];

const searchPaths = ({ reporters }: Request) => ({ PYTHONPATH: [join(reporters, "python/reporters")] });

/** The plug-in picks the tests, so the project's own paths and filters stay as they are. */
export const pytest: Runner = {
  name: "pytest",
  programIn: (command) => startedBy(/^py\.?test$/)(command) ?? moduleIn(command, /^pytest$/),
  canSelect: true,
  invoke: (request) => ({ args: [...request.args, ...words(...OPTIONS)], searchPaths: searchPaths(request) }),
  read: readEvents,
};

export const pytestInsideTool: Runner = {
  ...pytest,
  invoke: (request) => ({
    args: [],
    options: { PYTEST_ADDOPTS: OPTIONS.join(" ") },
    searchPaths: searchPaths(request),
  }),
};
