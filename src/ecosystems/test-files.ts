import picomatch from "picomatch";
import { ECOSYSTEMS } from "./index.ts";

const USUAL_NAMES = [
  "**/{test,tests,fixtures,testdata}/**",
  "spec/**",
  "**/*{.test,_test,-test,.spec,_spec}.*",
  "**/test{-,_,}{[uU]til,[uU]tils,[hH]elper,[hH]elpers,[sS]upport,[sS]etup,[dD]ata}{.*,/**}",
  "**/*.{snap,golden}",
  ...ECOSYSTEMS.flatMap(({ language }) => language.testFiles),
];

/** Tests, and the snapshots, fixtures and helpers without which a true test would fail. A glob with `!` takes files out. */
export function testFileMatcher(extraGlobs: readonly string[]): (path: string) => boolean {
  const ignore = extraGlobs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const matches = picomatch([...USUAL_NAMES, ...extraGlobs.filter((glob) => !glob.startsWith("!"))], {
    dot: true,
    ignore,
  });
  return (path) => matches(path);
}
