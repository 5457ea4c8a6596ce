import { readEvents } from "../../events.ts";
import { without, words } from "../../script.ts";
import { startedBy } from "../../suite.ts";
import { type NodeRunner, reporter, requiring } from "./node-runner.ts";

/** It prints only a dot for a test that passes. */
export const uvu: NodeRunner = {
  name: "uvu",
  direct: "uvu",
  programIn: startedBy(/^uvu$/),
  canSelect: true,
  nodeOptions: (request) => requiring(reporter(request, "uvu.cjs")),
  invoke: (request) => ({
    args: [...without(request.args, { switches: /^(?:--bail|-b)$/ }), ...words("-r", reporter(request, "uvu.cjs"))],
  }),
  read: readEvents,
};
