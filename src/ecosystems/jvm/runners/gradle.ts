import { join } from "node:path";
import { NO_TEST, type Runner } from "../../runner.ts";
import { programName, without, words } from "../../script.ts";
import { methodsOf, readClasses } from "./junit-platform.ts";

export const gradle: Runner = {
  name: "Gradle",
  programIn: ([program, ...args]) =>
    /^gradlew?$/.test(programName(program)) &&
    !args.includes("-x") &&
    args.some((arg) => /(?:^|:)(?:\w*[tT]est|check|build)$/.test(arg))
      ? 1
      : undefined,
  canSelect: true,
  hasDaemon: true,
  invoke({ args, selection, reporters }) {
    const filters = selection && [
      NO_TEST,
      ...methodsOf(selection).map(({ name, method }) => (method ? `${name}.${method}` : name)),
    ];
    const ours = ["--continue", "--console=plain", "--init-script", join(reporters, "jvm/reporters/init.gradle")];
    return {
      args: [...without(args, { switches: /^--fail-fast$/ }), ...words(...ours)],
      variables: { THROUGHLINE_TESTS: [...new Set(filters)].join("\n") },
      reports: ["**/build/test-results/**/TEST-*.xml"],
    };
  },
  read(run) {
    const { cases, problem } = readClasses(run);
    if (run.failure === undefined) return { cases, problem: run.reports.length > 0 ? problem : undefined };
    // Gradle reports the test that ended its JVM as skipped.
    return {
      cases: cases.filter(({ outcome }) => outcome !== "skipped"),
      problem: problem ?? "stopped before its last test",
    };
  },
  compileErrorsIn: (output) =>
    Array.from(
      output.matchAll(/^(?:(\S+\.java):\d+: error|e: (?:file:\/\/)?(\S+\.kt):)/gm),
      ([, java, kotlin = ""]) => java ?? kotlin,
    ),
};
