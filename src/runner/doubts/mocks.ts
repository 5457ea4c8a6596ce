import { escapeRegExp } from "../../ecosystems/runner.ts";
import type { TestCase } from "../../evidence/test-case.ts";
import { type Compared, codeAround } from "../compare.ts";
import { isImport } from "../focus.ts";
import { isChanged, mentions, type Reworked, type ReworkedFile, withBodies } from "../rework.ts";
import { ending, type Inquiry } from "./inquiry.ts";

const MOCKING = /mock|patch|stub|spy/i;
/** What lets a function get at more than its arguments, without an import. */
const OUTSIDE =
  "self this cls open input print fetch process window document globalThis Date random require setTimeout";

/**
 * The tests that put a mock in the place of a changed function, each with its name. One that does input or output may
 * well be mocked, so this is only about those that work on their arguments alone.
 */
export async function mockingTheChange(inquiry: Inquiry): Promise<Map<TestCase, string>> {
  const { trial } = inquiry.lab;
  const mocks = (test: Compared, name: string) => {
    const [code, own] = [codeAround(trial, test), escapeRegExp(name)];
    const replacing = new RegExp(`["'.]${own}["']|\\b${own}(?::| = |\\.mock)|mocked\\(${own}\\)`);
    return MOCKING.test(code) && replacing.test(code);
  };
  const found = new Map<TestCase, string>();
  for (const file of trial.rework.files) {
    for (const one of file.definitions.filter((definition) => isChanged(definition))) {
      const suspects = inquiry.tests.filter((test) => mocks(test, one.name));
      if (suspects.length === 0 || !isSelfContained(one, file)) continue;
      const files = [withBodies(file, [one], ({ throwing }) => throwing)];
      for (const test of await ending("passed", inquiry, { what: "mock a part of the change", suspects, files }))
        found.set(test, one.name);
    }
  }
  return found;
}

function isSelfContained({ name, parameters, body }: Reworked, { text, definitions }: ReworkedFile): boolean {
  const taken = parameters?.names.filter((one) => one !== "self" && one !== "cls") ?? [];
  const imports = [...text.split("\n").filter(isImport), ...(text.match(/\bimport [({][^)}]*/g) ?? [])];
  const imported = imports.flatMap((line) =>
    line.replace(/["'].*|^from \S+|\b(?:import|const|from)\b/g, "").split(/\W+/),
  );
  const outside = [...OUTSIDE.split(" "), ...imported, ...definitions.map((one) => one.name)];
  const isOutside = (word: string) => word !== "" && word !== name && !taken.includes(word);
  return taken.length > 0 && !mentions(body, outside.filter(isOutside));
}
