import type { Runner } from "../../runner.ts";
import { words } from "../../script.ts";
import { moduleIn } from "./interpreter.ts";
import { unittest } from "./unittest.ts";

/** Its arguments begin at `-m`, since that would run a second copy of the module, without our hook. */
export const doctest: Runner = {
  ...unittest,
  name: "doctest",
  programIn: (command) => (moduleIn(command, /^doctest$/) === undefined ? undefined : command.indexOf("-m")),
  invoke: (request) => ({
    ...unittest.invoke(request),
    args: [...words("-c", "import doctest, sys; sys.exit(doctest._test())"), ...request.args.slice(2)],
  }),
};
