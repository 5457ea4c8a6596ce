import picomatch from "picomatch";

const USUAL_NAMES = [
  "**/{test,tests,spec,__tests__,__snapshots__,__mocks__,__fixtures__,fixtures,testdata}/**",
  "**/*{.,_,-}{test,spec}.*",
  "**/{test_*.py,conftest.py,test.?(c|m)js,test-*.?(c|m)js}",
  "**/*.snap",
];

/** Tests, and the snapshots, fixtures and helpers without which a true test would fail. */
export function testFileMatcher(extraGlobs: readonly string[]): (path: string) => boolean {
  const matches = picomatch([...USUAL_NAMES, ...extraGlobs], { dot: true });
  return (path) => matches(path);
}
