import type { File } from "../../core/repo.ts";
import { silentCatchesIn } from "../../ecosystems/catches.ts";
import { parsed } from "../../ecosystems/languages.ts";
import { applyEdits, startingWith } from "../../ecosystems/syntax.ts";
import type { TestCase } from "../../evidence/test-case.ts";
import { mentions } from "../rework.ts";
import { ending, type Inquiry } from "./inquiry.ts";

/** The tests in which a criterion's function throws, and new code of the tests' lets that pass. Each with its name. */
export async function ignoringErrors(inquiry: Inquiry): Promise<Map<TestCase, string>> {
  const { focus, before } = inquiry.lab.trial;
  const mayCatch = focus.changed.filter(({ text }) => mentions(text, ["catch", "except"]));
  const found = new Map<TestCase, string>();
  for (const name of inquiry.names) {
    const files: File[] = [];
    for (const file of mayCatch.filter(({ path, text }) => !focus.inline.has(path) && mentions(text, [name]))) {
      const old = (await before.read(file.path)) ?? "";
      const edits = await parsed(file, (root, { failing }) =>
        silentCatchesIn(root, name)
          .filter(({ attempt }) => !old.includes(attempt.text))
          .flatMap(({ handler }) => startingWith(failing, handler)),
      );
      if (edits?.length) files.push({ path: file.path, text: applyEdits(file.text, edits) });
    }
    const suspects = files.length > 0 ? inquiry.tests : [];
    for (const test of await ending("failed", inquiry, { what: "ignore an error", suspects, files }))
      found.set(test, name);
  }
  return found;
}
