import type { Node } from "@vscode/tree-sitter-wasm";
import { parsed } from "../ecosystems/languages.ts";
import { applyEdits, descendantsOf } from "../ecosystems/syntax.ts";
import type { Probe } from "../evidence/evidence.ts";
import { mentions, type Rework } from "./rework.ts";

/** A call that may do more than look at a value. */
const WORK = /\b(?!(?:not|and|or|in|typeof|len|length|type|callable|is\w*)\b)\w+\(/;

/** No run can show these: a new function has no old body to be told from, and a check is behaviour too. */
export async function unusedParameters(
  { files }: Rework,
  names: readonly string[],
): Promise<Pick<Probe, "unread" | "onlyChecked">> {
  const named = files.flatMap(({ definitions }) => definitions.filter(({ name }) => names.includes(name)));
  const reads = (body: string, name: string) => mentions(body, [name, "arguments", "locals"]);
  const unread = named
    .flatMap(({ parameters, was }) => parameters?.names.filter((name) => !was?.parameters?.names.includes(name)) ?? [])
    .filter((name) => !named.some(({ body }) => reads(body, name)))
    .map((name) => name.replace(/^_/, ""));

  const [checked, used] = [new Set<string>(), new Set<string>()];
  for (const file of files.filter(({ definitions }) => definitions.some((one) => named.includes(one)))) {
    const guards = (await parsed(file, guardsIn)) ?? [];
    for (const { start, end, parameters, was } of file.definitions.filter((one) => named.includes(one))) {
      const all = parameters?.names ?? [];
      const alone = guards
        .filter((one) => start <= one.start && one.end <= end)
        .filter(({ code }) => all.filter((name) => mentions(code, [name])).length === 1);
      const rest = applyEdits(file.text.slice(0, end), alone).slice(start);
      for (const name of all)
        if (reads(rest, name) || reads(was?.body ?? "", name)) used.add(name);
        else if (alone.some(({ code }) => mentions(code, [name]))) checked.add(name);
    }
  }
  const onlyChecked = [...checked].filter((name) => !used.has(name));
  return { unread, onlyChecked: onlyChecked.length > 0 ? onlyChecked : undefined };
}

/** The branches that do nothing but throw, each as the edit that takes it out. */
function guardsIn(root: Node) {
  return descendantsOf(root, "if_statement", "if_expression")
    .filter((branch) => !branch.childForFieldName("alternative") && !branch.childForFieldName("initializer"))
    .filter((branch) => !WORK.test(branch.childForFieldName("condition")?.text ?? ""))
    .filter((branch) => /^\{?\s*(?:raise|throw|panic)\b/.test(branch.childForFieldName("consequence")?.text ?? ""))
    .map(({ startIndex, endIndex, text }) => ({ start: startIndex, end: endIndex, text: "", code: text }));
}
