import { readEvents } from "../../events.ts";
import { words } from "../../script.ts";
import { startedBy } from "../../suite.ts";
import { type NodeRunner, reporter, requiring } from "./node-runner.ts";

/** It loads every file as the project has it do, since any of them may set up the others. The hook picks the tests. */
export const mocha: NodeRunner = {
  name: "mocha",
  direct: "mocha",
  programIn: startedBy(/^(?:_|ts-)?mocha$/),
  canSelect: true,
  nodeOptions: (request) => requiring(reporter(request, "mocha.cjs")),
  invoke: (request) => ({ args: [...words("--require", reporter(request, "mocha.cjs")), ...request.args] }),
  read: readEvents,
};
