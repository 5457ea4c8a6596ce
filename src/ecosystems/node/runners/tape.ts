import { readEvents } from "../../events.ts";
import { words } from "../../script.ts";
import { startedBy } from "../../suite.ts";
import { type NodeRunner, reporter, requiring } from "./node-runner.ts";

/** Its own TAP names assertions and not tests, and no file. */
export const tape: NodeRunner = {
  name: "tape",
  direct: "tape 'test/**/*.js'",
  programIn: startedBy(/^tape$/),
  canSelect: true,
  nodeOptions: (request) => requiring(reporter(request, "tape.cjs")),
  invoke: (request) => ({ args: [...words("-r", reporter(request, "tape.cjs")), ...request.args] }),
  read: readEvents,
};
