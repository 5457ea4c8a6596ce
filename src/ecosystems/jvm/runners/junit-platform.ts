import { readJUnit } from "../../../evidence/junit.ts";
import type { Report, TestCase } from "../../../evidence/test-case.ts";
import { type Finished, idsOf, readEach, type Selection } from "../../runner.ts";

/** Reads the files of Maven or Gradle, and finds each class's source by its name. */
export function readClasses({ reports, paths }: Finished): Report {
  const sources = new Map<string, string | undefined>();
  const sourceOf = (name: string) => {
    const stem = `/${name.replace(/\$.*/, "").replaceAll(".", "/")}`;
    if (!sources.has(name))
      sources.set(
        name,
        paths.find((path) => /\.(?:java|kt|groovy|scala)$/.test(path) && path.replace(/\.\w+$/, "").endsWith(stem)),
      );
    return sources.get(name);
  };
  const inSource = (test: TestCase): TestCase => ({
    ...test,
    file: [classOf(test.id ?? ""), ...test.titles].map(sourceOf).find(Boolean),
  });
  const { cases, problem } = readEach(reports, readJUnit);
  return { cases: cases.map(inSource), problem };
}

function classOf(id: string): string {
  return id.slice(0, id.indexOf("#"));
}

/** Each class, and a method where the report gives its name and not a display name. */
export function methodsOf(selection: Selection): { name: string; method: string | undefined }[] {
  return idsOf(selection).map((id) => {
    const method = /^(\w+)(?:$|[([{])/.exec(id.slice(id.indexOf("#") + 1))?.[1];
    return { name: classOf(id), method: selection.isWholeFiles ? undefined : method };
  });
}
