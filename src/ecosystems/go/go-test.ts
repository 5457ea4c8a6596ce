import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { escapeRegExp, isByName, NO_TEST, type Runner, type Selection } from "../runner.ts";
import { without, words } from "../script.ts";
import { readGo } from "./report.ts";

export const goTest: Runner = {
  name: "go test",
  programIn: ([program, verb]) => (program === "go" && verb === "test" ? 2 : undefined),
  canSelect: true,
  picksPrograms: true,
  invoke({ args, selection }) {
    const hasFilter = args.some(({ value }) => /^--?run\b/.test(value));
    const hasNames = selection && isByName(selection, hasFilter);
    const own = without(args, {
      switches: /^--?(?:json|failfast)$/,
      options: hasNames ? /^--?(?:count|run)$/ : /^--?count$/,
    });
    if (!selection) return { args: [...words("-json", "-count=1"), ...own] };
    const folders = [...new Set(selection.files.map((path) => `./${posix.dirname(path)}`))];
    const flags = folders.length > 0 ? own.filter(({ value }) => !/^\.(?:$|\/)/.test(value)) : own;
    const filter = hasNames ? ["-run", patternOf(selection)] : [];
    return { args: [...words("-json", "-count=1", ...filter), ...flags, ...words(...folders)] };
  },
  read({ stdout, cwd }) {
    const { cases, problem } = readGo(stdout);
    const manifest = join(cwd, "go.mod");
    const module = existsSync(manifest)
      ? /^module\s+"?([^\s"]+)/m.exec(readFileSync(manifest, "utf8"))?.[1]
      : undefined;
    return {
      cases: cases.map((test) => ({
        ...test,
        folder: module && (posix.relative(module, test.titles[0] ?? "") || "."),
      })),
      problem,
    };
  },
  compileErrorsIn: (output) => Array.from(output.matchAll(/([\w./-]+_test\.go):\d+:\d+: /g), ([, path = ""]) => path),
};

/** Go matches each level of a name by itself. Rows are named only to run one alone, since they may depend on each other. */
function patternOf({ tests, declared }: Selection): string {
  const depth = tests.length === 1 && !declared ? undefined : 2;
  const names = [...tests.map(({ titles }) => titles.slice(1, depth)), ...(declared ?? []).map((name) => [name])];
  const patterns = names.map((levels) => levels.map((title) => `^${escapeRegExp(title)}$`).join("/"));
  return [...new Set(patterns)].join("|") || NO_TEST;
}
