// Loaded into every process of a project's own test tool. Where one is the runner, it adds the arguments for a report.
const { basename } = require("node:path");

const [runner, ...added] = JSON.parse(process.env.THROUGHLINE_ARGUMENTS ?? "[]");
if (runner !== undefined && basename(process.argv[1] ?? "").replace(/\.[cm]?js$/, "") === runner) {
  delete process.env.THROUGHLINE_ARGUMENTS;
  const own = process.argv.splice(2);
  // A subcommand stands first, and only once.
  const [verb] = added;
  process.argv.push(...(verb === "run" ? [...added, ...own.filter((arg) => arg !== verb)] : [...own, ...added]));
}
