import { join } from "node:path";
import { readEvents } from "../../events.ts";
import type { Runner } from "../../runner.ts";
import { moduleIn } from "./interpreter.ts";

/** Also any script that runs a suite of unittest's. */
export const unittest: Runner = {
  name: "unittest",
  programIn: (command) => moduleIn(command, /^unittest$/),
  canSelect: true,
  invoke: ({ args, reporters }) => ({
    args,
    searchPaths: { PYTHONPATH: ["python/reporters/startup", "python/reporters"].map((path) => join(reporters, path)) },
  }),
  read: readEvents,
};
