import { delimiter, join, posix } from "node:path";
import { REPORT, type Runner } from "./runner.ts";

const SCRIPT_TEST = /(?:[._-](?:test|spec)|(?:^|\/)test(?:-[^/]*)?|__tests__\/[^/]+)\.[cm]?[jt]sx?$/;

const nodeTest: Runner = {
  command: /\b(?:node|tsx)\b[^&|;]*\s--test\b/,
  testFile: SCRIPT_TEST,
  reports: [REPORT],
  // Node's JUnit reporter names no files and loses a failing parent, so TAP it is. Each reporter needs a destination.
  environment(line) {
    const own = line.includes("--test-reporter") ? "" : "--test-reporter=spec";
    const destination = line.includes("--test-reporter-destination") ? "" : "--test-reporter-destination=stdout";
    const options = [
      process.env.NODE_OPTIONS,
      `--test-reporter=tap --test-reporter-destination=${REPORT}`,
      own,
      destination,
    ];
    return { NODE_OPTIONS: options.filter(Boolean).join(" ") };
  },
  select: (files) => files,
};

const vitest: Runner = {
  command: /\bvitest\b[^&|;]*$/,
  testFile: SCRIPT_TEST,
  reports: [REPORT],
  flags: (line) =>
    `--reporter=default --reporter=junit --outputFile.junit=${REPORT}${line.includes("--bail") ? "" : " --bail=0"}`,
  select: (files) => files,
};

const jest: Runner = {
  command: /\b(?:jest|react-scripts test)\b[^&|;]*$/,
  testFile: SCRIPT_TEST,
  reports: [REPORT],
  flags: (line) => `--ci --json --outputFile=${REPORT}${line.includes("--bail") ? "" : " --bail=0"}`,
  select: (files) => ["--runTestsByPath", ...files],
};

const pytest: Runner = {
  command: /\bpytest\b[^&|;]*$/,
  testFile: /(?:^|\/)(?:test_[^/]*|[^/]*_test)\.py$/,
  reports: [REPORT],
  // Only the xunit1 family names each test's file.
  flags: () => `--junitxml=${REPORT} -o junit_family=xunit1 --continue-on-collection-errors --maxfail=0`,
  // An editable install leads to the user's checkout, and these paths outrank it.
  environment: (_, cwd) => ({
    PYTHONPATH: [join(cwd, "src"), cwd, process.env.PYTHONPATH].filter(Boolean).join(delimiter),
  }),
  select: (files) => files,
};

const go: Runner = {
  command: /\bgo test\b[^&|;]*$/,
  testFile: /_test\.go$/,
  reports: [],
  flags: () => "-json -count=1",
  select: (files) => [...new Set(files.map((file) => `./${posix.dirname(file)}`))],
  everything: / \.\/\.\.\.(?= |$)/,
  compileError: /([\w./-]+_test\.go):\d+:\d+: /g,
};

const cargo: Runner = {
  command: /\bcargo test\b(?:(?! -- )[^&|;])*$/,
  testFile: /\.rs$/,
  reports: [],
  // Cargo names each test binary on standard error, and its tests on standard output.
  flags: (line) => `${line.includes("--no-fail-fast") ? "" : "--no-fail-fast "}2>&1`,
  select(files) {
    const targets = files.map((file) => /^tests\/([\w-]+)\.rs$/.exec(file)?.[1]);
    return targets.every((target) => target !== undefined)
      ? targets.flatMap((target) => ["--test", target])
      : undefined;
  },
  compileError: /^error.*\n\s*--> (\S+\.rs):\d+/gm,
};

const maven: Runner = {
  command: /\bmvnw?\b[^&|;]*$/,
  testFile: /(?:Tests?|TestCase|\/Test\w*)\.(?:java|kt)$/,
  reports: ["**/target/{surefire,failsafe}-reports/TEST-*.xml"],
  flags: () => "--batch-mode --fail-at-end",
  select: (files) => [
    `-Dtest=${files.map((file) => posix.parse(file).name).join(",")}`,
    "-Dsurefire.failIfNoSpecifiedTests=false",
  ],
  compileError: /\[ERROR\] (\S+\.(?:java|kt)):\[\d+/g,
};

export function runnerOf(line: string): Runner | undefined {
  return [vitest, jest, nodeTest, pytest, go, cargo, maven].find(({ command }) => command.test(line));
}
