import { posix } from "node:path";
import type { Ecosystem, Project } from "../ecosystem.ts";
import { nearest, outermost } from "../folders.ts";
import { suiteOf } from "../suite.ts";
import { language } from "./language.ts";
import { gradle } from "./runners/gradle.ts";
import { maven } from "./runners/maven.ts";

const SETUP_JAVA = "actions/setup-java@be666c2fcd27ec809703dec50e508c2fdc7f6654 # v5.2.0";

export const jvm: Ecosystem = {
  language,
  manifests: /^(?:pom\.xml|(?:build|settings)\.gradle(?:\.kts)?)$/,
  detect: async (folders, project) =>
    outermost(folders).map((path) => ({ path, test: `${toolIn(path, project)} test` })),
  follow: async (command) => suiteOf(command, [maven, gradle]),
  isLinter: (words) => words.some((word) => /^(?:spotless:?[cC]heck|checkstyle:check)$/.test(word)),
  outputs: /(?:^|\/)(?:\.gradle|target\/(?:test-)?classes|target\/maven-status|build\/(?:classes|tmp))$/,
  resolvedOnBuild: /(?:^|\/)(?:pom\.xml|build\.gradle(?:\.kts)?|libs\.versions\.toml)$/,
  runnerSettings: ["**/{mvnw,gradlew}", "**/.mvn/**"],
  settingsIn: {
    "pom.xml": (text) =>
      text.match(
        /maven-(?:surefire|failsafe)-plugin[\s\S]*?<\/plugin>|<(?:skipTests|maven\.test\.[\w.]+|testSourceDirectory)>[^<]*/g,
      ),
    "build.gradle": gradleSettings,
    "build.gradle.kts": gradleSettings,
  },
  async setUp(folder, project) {
    const pom = (await project.repo.read(posix.join(folder, "pom.xml"))) ?? "";
    const release = Number(
      /<(?:maven\.compiler\.(?:release|source)|java\.version)>(?:1\.)?(\d+)</.exec(pom)?.[1] ?? 21,
    );
    // Plug-ins need a newer JDK than the code does, and JDK 17 still compiles for 7.
    const version = release < 7 ? 8 : Math.max(release, 17);
    return {
      toolchain: [{ uses: SETUP_JAVA, with: { distribution: "temurin", "java-version": version } }],
      install: [],
    };
  },
};

function toolIn(folder: string, { paths }: Project): string {
  const tool = paths.includes(posix.join(folder, "pom.xml")) ? "mvn" : "gradle";
  const wrapper = nearest(paths, folder, `${tool}w`);
  return wrapper === undefined ? tool : `./${posix.relative(folder, wrapper)}`;
}

/** The lines of a build script that could leave tests out. */
function gradleSettings(text: string): unknown {
  return text.match(
    /^.*\b(?:(?:in|ex)clude(?:Tags|TestsMatching|Categories|Engines)|onlyIf|enabled\s*=|useJUnit\w*|useTestNG).*$/gm,
  );
}
