// Node's own JUnit names no files and loses a parent that fails alone, and its TAP names no files either.
const { Transform } = require("node:stream");
const { resolve } = require("node:path");
const { begin, end, record } = require("./events.cjs");

/** The tests that have started, outermost first. Each holds those below it until it is known whether it is a suite. */
const open = [];

function finish(type, { name, nesting, file, skip, todo, details = {} }) {
  const { ended = [] } = open[nesting] ?? {};
  open.length = nesting;
  const isSuite = details.type === "suite";
  const outcome = skip || todo ? "skipped" : type === "test:fail" ? "failed" : "passed";
  const isWholeFile = nesting === 0 && file !== undefined && resolve(name) === file;
  // A subtest runs only as a part of its parent, but a suite lets each of its tests be picked.
  const tests = ended.map((test) => ({
    ...test,
    titles: [name, ...test.titles],
    id: isSuite ? test.id : name,
    outcome: outcome === "skipped" ? outcome : test.outcome,
  }));
  const failsAlone = outcome === "failed" && !tests.some((test) => test.outcome === "failed");
  if (failsAlone || (tests.length === 0 && !isSuite && !isWholeFile))
    tests.push({
      titles: [name],
      id: name,
      file,
      outcome,
      error: details.error,
      milliseconds: details.duration_ms,
      isWholeFile,
      failedAsExpected: todo && type === "test:fail" ? true : undefined,
    });
  if (nesting === 0) tests.forEach(record);
  else open[nesting - 1]?.ended.push(...tests);
}

begin();
module.exports = new Transform({
  writableObjectMode: true,
  transform({ type, data }, _, done) {
    if (type === "test:start") open[data.nesting] = { ended: [] };
    if (type === "test:pass" || type === "test:fail") finish(type, data);
    done();
  },
  flush(done) {
    end();
    done();
  },
});
