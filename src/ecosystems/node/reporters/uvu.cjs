// uvu has no reporters, so the tests get a `suite` and a `test` that time each handler.
const Module = require("node:module");
const { isMainThread } = require("node:worker_threads");
const { begin, callingFile, end, isSelected, now, record, watchRequiring } = require("./events.cjs");

let hasBegun = false;
let hasRun = false;
let running = 0;

function beginOnce() {
  if (hasBegun) return;
  hasBegun = true;
  begin();
  let hasCrashed = false;
  process.on("uncaughtExceptionMonitor", () => {
    hasCrashed = true;
  });
  process.on("exit", (code) => running === 0 && !hasCrashed && (hasRun || code === 0) && end());
}

function watched(test, suite) {
  const declaring = (declare) => (name, handler) => {
    const subject = { file: callingFile(), titles: [suite, name].filter(Boolean) };
    beginOnce();
    if (!isSelected(subject.file, subject.titles)) return;
    if (declare === test.skip) return record({ ...subject, outcome: "skipped" });
    declare(name, async (context) => {
      const started = now();
      hasRun = true;
      running += 1;
      try {
        await handler(context);
        record({ ...subject, outcome: "passed", milliseconds: now() - started });
      } catch (error) {
        record({ ...subject, outcome: "failed", error });
        throw error;
      } finally {
        running -= 1;
      }
    });
  };
  return Object.assign(declaring(test), test, { only: declaring(test.only), skip: declaring(test.skip) });
}

function wrap({ suite, test }) {
  return { suite: (name, state) => watched(suite(name, state), name), test: watched(test) };
}

const LOADER = `export async function resolve(specifier, context, next) {
  const found = await next(specifier, context);
  if (specifier !== "uvu") return found;
  const url = JSON.stringify(found.url);
  const source = "import * as uvu from " + url + "; export * from " + url +
    "; export const { suite, test } = globalThis[Symbol.for('throughline.uvu')](uvu);";
  return { url: "data:text/javascript," + encodeURIComponent(source), shortCircuit: true };
}`;

if (isMainThread) {
  watchRequiring();
  // uvu decides when it is loaded whether to run by itself, so it must not be loaded before the tests ask for it.
  const load = Module._load;
  let wrapped;
  Module._load = function (request, ...rest) {
    const loaded = load.call(this, request, ...rest);
    if (request !== "uvu") return loaded;
    wrapped = wrapped ?? { ...loaded, ...wrap(loaded) };
    return wrapped;
  };
  globalThis[Symbol.for("throughline.uvu")] = wrap;
  Module.register?.(`data:text/javascript,${encodeURIComponent(LOADER)}`);
}
