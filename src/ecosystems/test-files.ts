import { posix } from "node:path";
import picomatch from "picomatch";
import type { Repo } from "../core/repo.ts";
import { ECOSYSTEMS } from "./index.ts";

const USUAL_NAMES = [
  "**/{test,tests,fixtures,testdata}/**",
  "spec/**",
  "**/*{.test,_test,-test,.spec,_spec}.*",
  "**/test{-,_,}{[uU]til,[uU]tils,[hH]elper,[hH]elpers,[sS]upport,[sS]etup,[dD]ata}{.*,/**}",
  "**/*.{snap,golden}",
  ...ECOSYSTEMS.flatMap(({ language }) => language.testFiles),
];

/** What `checks.testFiles` says of a file, if anything. A glob with `!` takes files out. */
export function configuredRole(globs: readonly string[]): (path: string) => "test" | "product" | undefined {
  const matches = (some: readonly string[]) => picomatch([...some], { dot: true });
  const isOut = matches(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  const isIn = matches(globs.filter((glob) => !glob.startsWith("!")));
  return (path) => (isOut(path) ? "product" : isIn(path) ? "test" : undefined);
}

/** By their names: tests, and the snapshots, fixtures and helpers without which a true test would fail. */
export function testFileMatcher(extraGlobs: readonly string[]): (path: string) => boolean {
  const [roleOf, isUsual] = [configuredRole(extraGlobs), picomatch(USUAL_NAMES, { dot: true })];
  return (path) => (roleOf(path) ?? (isUsual(path) ? "test" : "product")) === "test";
}

export const isProse = picomatch(["**/*.{md,rst,txt,adoc}", "**/{LICENSE,CHANGELOG}"], {
  dot: true,
  ignore: ["**/{requirements*,CMakeLists}.txt"],
});

export const isRunnerSetting = picomatch(
  ECOSYSTEMS.flatMap(({ runnerSettings }) => runnerSettings),
  { dot: true },
);

const SETTINGS_IN = new Map(ECOSYSTEMS.flatMap(({ settingsIn }) => Object.entries(settingsIn)));

/** Whether a file is a manifest whose two versions differ in how the tests run. */
export async function changesSettingsIn(path: string, before: Repo, after: Repo): Promise<boolean> {
  const settingsIn = SETTINGS_IN.get(posix.basename(path));
  if (!settingsIn) return false;
  const [was, is] = [await before.read(path), await after.read(path)].map((text) =>
    JSON.stringify(settingsIn(text ?? "") ?? []).replace(/\\[nrt]|\s/g, ""),
  );
  return was !== is;
}
