// Jest may run tests in its own process, where code that parses `process.argv` would meet the arguments that we added.
const { basename } = require("node:path");

if (basename(process.argv[1] ?? "", ".js") === "jest" && process.argv.includes("--ci")) {
  // By then Jest has read them.
  setImmediate(() => process.argv.splice(process.argv.indexOf("--ci")));
}
