import { posix } from "node:path";
import { escapeRegExp } from "../../ecosystems/runner.ts";
import type { TestCase } from "../../evidence/test-case.ts";
import { codeAround } from "../compare.ts";
import { isChanged, mentions, type Reworked, type ReworkedFile, withBodies } from "../rework.ts";
import { isImport } from "../set-up.ts";
import { ending, type Inquiry } from "./inquiry.ts";

/** What lets a function get at more than its arguments, without an import. */
const OUTSIDE =
  "self this cls open input print fetch process window document globalThis Date random require setTimeout";

/**
 * The tests that put a mock in the place of a changed function, each with its name. One that does input or output may
 * well be mocked, so this is only about those that work on their arguments alone.
 */
export async function mockingTheChange(inquiry: Inquiry): Promise<Map<TestCase, string>> {
  const { trial } = inquiry.lab;
  const found = new Map<TestCase, string>();
  for (const file of trial.rework.files) {
    for (const one of file.definitions.filter((definition) => isChanged(definition))) {
      const suspects = inquiry.tests.filter((test) => replaces(codeAround(trial, test), one.name, file.path));
      if (suspects.length === 0 || !isSelfContained(one, file)) continue;
      const files = [withBodies(file, [one], ({ throwing }) => throwing)];
      for (const test of await ending("passed", inquiry, { what: "mock a part of the change", suspects, files }))
        found.set(test, one.name);
    }
  }
  return found;
}

/** By its name in a call that mocks or in an assignment, by its dotted path, or among what takes the place of its module. */
function replaces(code: string, name: string, path: string): boolean {
  const [own, module] = [name, posix.parse(path).name].map(escapeRegExp);
  const has = (pattern: string) => new RegExp(pattern).test(code);
  return (
    has(`\\b(?:patch\\.object|spyOn|stub|setattr|mock\\.method)\\([^()]*["'.]${own}["']`) ||
    has(`\\.${own} = (?:\\(|function|async|lambda|(?:Magic)?Mock|(?:vi|jest|sinon|mock)\\.)`) ||
    (has("\\bpatch\\(") && has(`\\.${own}["']`)) ||
    (has(`(?:[mM]ock\\w*|\\.module)\\(\\s*["'][^"']*/${module}(?:\\.\\w+)?["']`) &&
      has(`\\b${own}(?::|\\.mock)|mocked\\(${own}\\)`))
  );
}

function isSelfContained({ name, parameters, body }: Reworked, { text, definitions }: ReworkedFile): boolean {
  const taken = parameters?.names.filter((one) => one !== "self" && one !== "cls") ?? [];
  const imports = [...text.split("\n").filter(isImport), ...(text.match(/\bimport [({][^)}]*/g) ?? [])];
  const imported = imports.flatMap((line) =>
    line.replace(/["'].*|^from \S+|\b(?:import|const|from)\b/g, "").split(/\W+/),
  );
  const outside = [...OUTSIDE.split(" "), ...imported, ...definitions.map((one) => one.name)];
  const isOutside = (word: string) => word !== "" && word !== name && !taken.includes(word);
  const isEmpty = /^\s*(?:pass|return(?: this| self)?;?)?\s*$/.test(body);
  return isEmpty || (taken.length > 0 && !mentions(body, outside.filter(isOutside)));
}
