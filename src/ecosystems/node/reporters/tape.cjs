const { inspect } = require("node:util");
const { begin, callingFile, end, installed, isSelected, now, record, watchRequiring } = require("./events.cjs");

const Results = installed("tape/lib/results");
const push = Results?.prototype.push;
let harness;

function watch(test, file, titles) {
  let started;
  let failure;
  let detail;
  let hasOwnResult = true;
  test.once("prerun", () => {
    started = now();
  });
  test.on("test", (child) => {
    hasOwnResult = false;
    watch(child, file, [...titles, child.name]);
  });
  test.on("result", (result) => {
    if (typeof result !== "object" || result.ok || result.todo || result.skip) return;
    failure = failure ?? result.error ?? result.name;
    detail = detail ?? inspect({ expected: result.expected, actual: result.actual }).slice(0, 2000);
  });
  test.once("end", () => {
    // When the process ends early, tape fails the tests that it never began.
    if (started === undefined || (!hasOwnResult && failure === undefined)) return;
    const outcome = failure !== undefined ? "failed" : test._skip || test._todo ? "skipped" : "passed";
    record({
      file,
      titles,
      selector: titles.slice(0, 1),
      outcome,
      error: failure,
      detail,
      milliseconds: now() - started,
    });
  });
}

if (push) {
  watchRequiring();
  Results.prototype.push = function (test) {
    if (harness === undefined) {
      harness = this;
      begin();
      this.once("done", end);
    }
    if (this !== harness) return push.call(this, test);
    const file = callingFile();
    if (!isSelected(file, [test.name])) return undefined;
    watch(test, file, [test.name]);
    return push.call(this, test);
  };
}
