import { existsSync } from "node:fs";
import { delimiter, join, posix } from "node:path";
import type { File } from "../../core/repo.ts";
import { REPORT, type Runner, type Titles } from "./runner.ts";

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
  select(files, tests, line) {
    // A line that ends in paths runs those whatever is added, and they may be compiled copies of the files.
    if (!/ (?:--\S+|--(?:import|require|loader|test-reporter) \S+)$/.test(line)) return [];
    // Node skips a whole test whose own name does not match.
    const patterns = tests ? [`--test-name-pattern=^(?:${anyOf(tests.flat())})$`] : [];
    return [...patterns, ...pathsOf(files)];
  },
};

const vitest: Runner = {
  command: /\bvitest\b[^&|;]*$/,
  testFile: SCRIPT_TEST,
  reports: [REPORT],
  flags: (line) =>
    `--reporter=default --reporter=junit --outputFile.junit=${REPORT}${line.includes("--bail") ? "" : " --bail=0"}`,
  select: (files, tests) => [...byName(tests), ...pathsOf(files)],
};

const jest: Runner = {
  command: /\b(?:jest|react-scripts test)\b[^&|;]*$/,
  testFile: SCRIPT_TEST,
  reports: [REPORT],
  flags: (line) => `--ci --json --outputFile=${REPORT}${line.includes("--bail") ? "" : " --bail=0"}`,
  select: (files, tests) => [...byName(tests), "--runTestsByPath", ...pathsOf(files)],
};

const pytest: Runner = {
  command: /\bpytest\b[^&|;]*$/,
  testFile: /(?:^|\/)(?:test_[^/]*|[^/]*_tests?|tests)\.py$/,
  reports: [REPORT],
  // Only the xunit1 family names each test's file.
  flags: () => `--junitxml=${REPORT} -o junit_family=xunit1 --continue-on-collection-errors --maxfail=0`,
  // An editable install leads to the user's checkout, and these paths outrank it.
  environment(_, cwd) {
    const sourceRoot = !existsSync(join(cwd, "src", "__init__.py")) && join(cwd, "src");
    return { PYTHONPATH: [sourceRoot, cwd, process.env.PYTHONPATH].filter(Boolean).join(delimiter) };
  },
  setupError: /while loading conftest '(.+)'/,
  select: (files, tests) => [...(tests ? ["-k", functionsOf(tests).join(" or ")] : []), ...pathsOf(files)],
};

const go: Runner = {
  command: /\bgo test\b[^&|;]*$/,
  testFile: /_test\.go$/,
  reports: [],
  flags: () => "-json -count=1",
  select(files, tests) {
    const names = tests?.map(([, name = ""]) => name) ?? namesIn(files, /^func ((?:Test|Example|Fuzz)\w*)\(/gm);
    return ["-run", `^(${anyOf(names)})$`, ...new Set(files.map(({ path }) => `./${posix.dirname(path)}`))];
  },
  everything: / \.\/\.\.\.(?= |$)/,
  compileError: /([\w./-]+_test\.go):\d+:\d+: /g,
};

const cargo: Runner = {
  command: /\bcargo test\b(?:(?! -- )[^&|;])*$/,
  testFile: /\.rs$/,
  reports: [],
  // Cargo names each test binary on standard error, and its tests on standard output.
  flags: (line) => `${line.includes("--no-fail-fast") ? "" : "--no-fail-fast "}2>&1`,
  select(files, tests) {
    // A macro or a doc comment can make tests that have no `fn` of their own, and then all must run.
    const isPlain = files.every(({ text }) => !/macro_rules!|\/\/[/!] ```/.test(text));
    const names =
      tests?.map((titles) => titles.at(-1) ?? "") ??
      (isPlain ? namesIn(files, /#\[[\w:]*test.*\]\s*(?:#\[.*\]\s*)*(?:pub )?(?:async )?fn (\w+)/g) : []);
    return names.length > 0 ? ["--", ...new Set(names)] : [];
  },
  compileError: /^error.*\n\s*--> (\S+\.rs):\d+/gm,
};

const maven: Runner = {
  command: /\bmvnw?\b[^&|;]*$/,
  testFile: /(?:Tests?|TestCase|\/Test\w*)\.(?:java|kt)$/,
  reports: ["**/target/{surefire,failsafe}-reports/TEST-*.xml"],
  flags: () => "--batch-mode --fail-at-end",
  // A short run is over before the optimizing compiler pays off. The tests' own JVM is not affected.
  environment: (_line, _cwd, isNarrowed) => ({
    MAVEN_OPTS: [isNarrowed && "-XX:TieredStopAtLevel=1", process.env.MAVEN_OPTS].filter(Boolean).join(" "),
  }),
  select(files, tests) {
    const methods = tests ? `#${functionsOf(tests).join("+")}` : "";
    return [
      `-Dtest=${files.map(({ path }) => posix.parse(path).name + methods).join(",")}`,
      "-Dsurefire.failIfNoSpecifiedTests=false",
      // Where surefire can repeat a failure itself, that saves starting Maven again.
      ...(tests ? [] : ["-Dsurefire.rerunFailingTestsCount=1"]),
    ];
  },
  compileError: /\[ERROR\] (\S+\.(?:java|kt)):\[\d+/g,
};

export function runnerOf(line: string): Runner | undefined {
  return [vitest, jest, nodeTest, pytest, go, cargo, maven].find(({ command }) => command.test(line));
}

function pathsOf(files: readonly File[]): string[] {
  return files.map(({ path }) => (path.startsWith("-") ? `./${path}` : path));
}

function namesIn(files: readonly File[], declaration: RegExp): string[] {
  return files.flatMap(({ text }) => Array.from(text.matchAll(declaration), ([, name = ""]) => name));
}

function functionsOf(tests: readonly Titles[]): string[] {
  return [...new Set(tests.map((titles) => /^\w*/.exec(titles.at(-1) ?? "")?.[0] || "test"))];
}

function byName(tests: readonly Titles[] | undefined): string[] {
  return tests ? [`--testNamePattern=(?:${anyOf(tests.map((titles) => titles.at(-1) ?? ""))})$`] : [];
}

function anyOf(names: readonly string[]): string {
  return [...new Set(names)].map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
}
