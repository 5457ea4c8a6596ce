import { readEvents } from "../../events.ts";
import { without } from "../../script.ts";
import { startedBy } from "../../suite.ts";
import { type NodeRunner, reporter, requiring } from "./node-runner.ts";

/** It prints only a dot for a test that passes. */
export const uvu: NodeRunner = {
  name: "uvu",
  direct: "uvu",
  programIn: startedBy(/^uvu$/),
  canSelect: true,
  nodeOptions: (request) => requiring(reporter(request, "uvu.cjs")),
  // Its own `-r` would make it load the tests with `require`.
  invoke: (request) => ({
    args: without(request.args, { switches: /^(?:--bail|-b)$/ }),
    options: { NODE_OPTIONS: requiring(reporter(request, "uvu.cjs")) },
  }),
  read: readEvents,
};
