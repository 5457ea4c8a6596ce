// Listens beside the project's own reporter.
const { begin, end, installed, isSelected, record, watchLoading } = require("./events.cjs");

const { Runner, Suite } = installed("mocha") ?? {};
const run = Runner?.prototype.run;
let isListening = false;

function prune(suite) {
  suite.bail(false);
  suite.tests = suite.tests.filter((test) => isSelected(test.file, test.titlePath()));
  suite.suites.forEach(prune);
}

function recordTest(test, outcome, error) {
  const { file, duration: milliseconds } = test;
  record({ file, titles: test.titlePath(), outcome, error, milliseconds, wasRetried: test.currentRetry() > 0 });
}

/** A hook that fails stops the tests of its suite, and an error outside any test has no suite at all. */
function recordFailure(runnable, error) {
  if (runnable.type === "test") return recordTest(runnable, "failed", error);
  const suite = runnable.parent?.titlePath() ?? [];
  const titles = suite.length > 0 ? suite : [runnable.title];
  record({ file: runnable.file, titles, outcome: "failed", error: error?.message });
}

if (run) {
  const [setLoading, emit] = [watchLoading(), Suite.prototype.emit];
  Suite.prototype.emit = function (event, ...args) {
    if (event === "pre-require" && !isListening) setLoading(args[1]);
    if (event === "post-require") setLoading(undefined);
    return emit.call(this, event, ...args);
  };
  Runner.prototype.run = function (...args) {
    // A test of a plug-in may run a mocha of its own.
    if (!isListening) {
      isListening = true;
      begin();
      prune(this.suite);
      this.total = this.suite.total();
      this.on("pass", (test) => recordTest(test, "passed"));
      this.on("pending", (test) => recordTest(test, "skipped"));
      this.on("fail", recordFailure);
      this.once("end", () => {
        isListening = false;
        end();
      });
    }
    return run.apply(this, args);
  };
}
