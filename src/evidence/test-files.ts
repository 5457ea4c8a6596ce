import picomatch from "picomatch";

const USUAL_NAMES = [
  "**/{test,tests,__tests__,__snapshots__,__mocks__,__fixtures__,fixtures,testdata}/**",
  "spec/**",
  "**/*{.test,_test,-test,.spec,_spec}.*",
  "**/{test_*.py,conftest.py,test.?(c|m)js}",
  "**/{tests,*_tests}.{py,rs}",
  "**/test{-,_,}{[uU]til,[uU]tils,[hH]elper,[hH]elpers,[sS]upport,[sS]etup,[dD]ata}{.*,/**}",
  "**/{setupTests,jest.setup,vitest.setup}.*",
  "**/*.{snap,golden}",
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
