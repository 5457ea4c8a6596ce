// What the hooks share. They run inside a project's own runner, so they keep to what Node 14 has.
const { appendFileSync, existsSync, readFileSync } = require("node:fs");
const Module = require("node:module");
const { relative } = require("node:path");
const { fileURLToPath } = require("node:url");

// Tests replace these, and the clock.
const { stringify } = JSON;
const { now } = Date;
const root = process.cwd();
const report = process.env.THROUGHLINE_REPORT;
const selectionFile = `${report}.selection`;
const selection = existsSync(selectionFile) ? JSON.parse(readFileSync(selectionFile, "utf8")) : undefined;
const selected = selection?.ids && new Set(selection.ids);

// Some runners load every test file, and one of them may call a function that was altered for the selected tests.
globalThis.throughlineIsLoadingOthers = () => {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 100;
  const { stack } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  const isLoading = /^\s*at (?!async).*node:internal\/modules\//m.test(stack);
  return isLoading && selection?.files.length > 0 && !selection.files.some((file) => stack.includes(`/${file}`));
};

const write = (event) => report && appendFileSync(report, `${stringify(event)}\n`);
const pathOf = (file) => (file ? relative(root, file.startsWith("file:") ? fileURLToPath(file) : file) : undefined);
const isOwn = (file) => /^(?:\/|file:)/.test(file) && !/node_modules|\.zip\//.test(file) && !file.startsWith(__dirname);
const idOf = (file, titles) => stringify([pathOf(file), titles]);

exports.now = now;
exports.end = () => write("end");

/** A runner that a test starts is no part of the suite, and a test that parses `process.argv` must not meet our hook. */
exports.begin = () => {
  write("begin");
  delete process.env.THROUGHLINE_REPORT;
  const hook = process.argv.findIndex((arg) => arg.startsWith(__dirname));
  if (hook > 2) process.argv.splice(hook - 1, 2);
};

exports.isSelected = (file, titles) => {
  if (!report || !selection) return true;
  if (selected) return selected.has(idOf(file, titles));
  return !file || selection.files.length === 0 || selection.files.includes(pathOf(file));
};

/** `selector` are the titles by which the test is selected, where it runs only as a part of another. */
exports.record = ({ file, titles, selector = titles, error, ...rest }) =>
  write({ id: idOf(file, selector), ...rest, titles, file: pathOf(file), error: describe(error) });

function describe(error) {
  if (error === undefined || error === null) return undefined;
  const parts = [error.failureType, error.cause?.name ?? error.name, error.cause?.code ?? error.code, error.message];
  return (parts.filter((part) => typeof part === "string").join(": ") || String(error)).slice(0, 2000);
}

/** The file that is declaring a test: the outermost of the project's own on the stack, up to the module that is loading. */
exports.callingFile = () => {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_, sites) => sites, stackTraceLimit: 30 });
  const files = new Error().stack.map((site) => site.getFileName() ?? "");
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const own = files.slice(files.findIndex(isOwn));
  const end = own.findIndex((file) => /^(?:node:)?internal\//.test(file));
  return (end < 0 ? own : own.slice(0, end)).filter(isOwn).pop();
};

/** A module of the runner that the project has installed. Nothing in a process that has none, such as a wrapper. */
exports.installed = (name) => {
  try {
    return require(require.resolve(name, { paths: [root] }));
  } catch {
    return undefined;
  }
};

/**
 * Some runners load every test file into one process, which the first that cannot load ends, often with an error that
 * does not name it. Returns a function to be told of the file that is loading, and of none once it has loaded.
 */
const watchLoading = () => {
  let loading;
  process.on("exit", () => {
    if (!loading) return;
    exports.begin();
    exports.record({ file: loading, titles: [loading], outcome: "failed", isWholeFile: true });
  });
  return (file) => {
    loading = file;
  };
};
exports.watchLoading = watchLoading;

/** The same for a runner that tells nobody what it loads. An error from `import()` names its file. */
exports.watchRequiring = () => {
  const [setLoading, load] = [watchLoading(), Module._load];
  Module._load = function (request, parent, ...rest) {
    if (!isOwn(request) || isOwn(parent?.filename ?? "")) return load.call(this, request, parent, ...rest);
    try {
      const loaded = load.call(this, request, parent, ...rest);
      setLoading(undefined);
      return loaded;
    } catch (error) {
      // Its runner goes on to import such a file.
      if (!/^ERR_REQUIRE_/.test(error?.code)) setLoading(request);
      throw error;
    }
  };
};
