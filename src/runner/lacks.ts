import { posix } from "node:path";
import type { Focus } from "./focus.ts";

const NEVER_RAN =
  /hookFailed|cancelledByParent|failed on setup|ModuleNotFoundError|ImportError|MODULE_NOT_FOUND|Cannot find (?:module|package)|does not provide an export|Failed to (?:load|resolve)|NoClassDefFound/;
/** What unittest.mock, Jest, vitest and node:test say when there is nothing to stand in for. */
const NOTHING_TO_MOCK =
  /does not have the attribute|does not exist in the provided object|Cannot spy|is not defined on the \w+|must be a method\. Received undefined/;
const MISSING_FILE = /ENOENT|FileNotFound|NoSuchFile|[Nn]o such file/;
const MISSING_NAME =
  /([\w$]+)\W{0,3} is not (?:a function|a constructor|defined)|(?<!'NoneType' object )has no attribute '(\w+)'/;

/**
 * Whether a test failed before only for want of something that the change adds. What no changed test mentions went
 * missing inside the product, and that is the very fault being tested.
 */
export function lackedSomething(error: string, { changed, addedSources }: Focus): boolean {
  if (NEVER_RAN.test(error) || NOTHING_TO_MOCK.test(error)) return true;
  const tests = changed.map(({ text }) => text);
  const [, called, name = called] = MISSING_NAME.exec(error) ?? [];
  if (name !== undefined && tests.some((text) => text.split(/[^\w$]+/).includes(name))) return true;
  const isNamed = (path: string) => [error, ...tests].some((text) => text.includes(posix.parse(path).name));
  return MISSING_FILE.test(error) && addedSources.some(isNamed);
}
