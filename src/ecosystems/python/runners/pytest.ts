import { join } from "node:path";
import { readEvents } from "../../events.ts";
import type { Runner } from "../../runner.ts";
import { startedBy } from "../../suite.ts";
import { moduleIn } from "./interpreter.ts";

/** The plug-in does it all, so the command line stays the project's, and a tool that starts pytest needs nothing more. */
export const pytest: Runner = {
  name: "pytest",
  programIn: (command) => startedBy(/^py\.?test$/)(command) ?? moduleIn(command, /^pytest$/),
  canSelect: true,
  picksFiles: true,
  invoke: ({ args, reporters }) => ({
    args,
    options: { PYTEST_ADDOPTS: "-p throughline_pytest" },
    searchPaths: { PYTHONPATH: [join(reporters, "python/reporters")] },
  }),
  read: readEvents,
};
