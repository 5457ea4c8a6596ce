import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { NO_TEST, type Runner } from "../../runner.ts";
import { programName, words } from "../../script.ts";
import { methodsOf, readClasses } from "./junit-platform.ts";

const RUNS_TESTS = ["test", "package", "verify", "install", "integration-test"];
/** Plug-ins that only judge the code. They have had their say in the after run, and would refuse an altered version. */
const JUDGES = ["checkstyle", "pmd", "spotbugs", "spotless.check", "enforcer", "animal.sniffer", "rat", "jacoco"];

export const maven: Runner = {
  name: "Maven",
  programIn: ([program, ...args]) =>
    /^mvnw?$/.test(programName(program)) &&
    args.some((arg) => RUNS_TESTS.includes(arg)) &&
    !args.some((arg) => /^-D(?:skipTests|maven\.test\.skip)(?:=true)?$/.test(arg))
      ? 1
      : undefined,
  canSelect: true,
  async keepWarm({ report, reporters }, added) {
    const file = `${report}.arguments`;
    // The optimizing compiler does not pay off in a build, but without it javac needs more stack. The tests have their own JVM.
    const options = ["-XX:TieredStopAtLevel=1", "-Xss16m"];
    const args = [...options, join(reporters, "jvm/reporters/WarmMaven.java"), file, `${added}`];
    await writeFile(file, args.map((arg) => JSON.stringify(arg)).join(" "));
    return { MAVEN_OPTS: `@${file}` };
  },
  invoke({ args, selection }) {
    // Or else a module with a failing test would keep those that depend on it from running theirs.
    const flags = ["--batch-mode", "--fail-at-end", "-Dmaven.test.failure.ignore=true"];
    const reports = ["**/target/{surefire,failsafe}-reports/TEST-*.xml"];
    if (!selection) return { args: [...args, ...words(...flags)], reports };
    const tests = methodsOf(selection).map(({ name, method }) => (method ? `${name}#${method}` : name));
    const narrowing = [
      `-Dtest=${[...new Set(tests)].join(",") || NO_TEST}`,
      "-Dsurefire.failIfNoSpecifiedTests=false",
      "-DfailIfNoTests=false",
      // Where surefire can repeat a failure itself, that saves starting Maven again.
      "-Dsurefire.rerunFailingTestsCount=1",
      ...JUDGES.map((name) => `-D${name}.skip=true`),
    ];
    return { args: [...args, ...words(...flags, ...narrowing)], reports };
  },
  read(run) {
    const { cases, problem } = readClasses(run);
    const hasDied = /forked VM terminated|SurefireBooterForkException|There was a timeout/.test(run.all);
    if (hasDied || (run.failure !== undefined && cases.length > 0))
      return { cases, problem: "stopped before its last test" };
    return { cases, problem: run.failure === undefined && run.reports.length === 0 ? undefined : problem };
  },
  compileErrorsIn: (output) =>
    Array.from(output.matchAll(/\[ERROR\] (?:file:\/\/)?(\S+\.(?:java|kt)):\s?[[(\d]/g), ([, path = ""]) => path),
};
