import { countAssertions, withoutComments } from "../../evidence/test-source.ts";
import { oneLine } from "../../thread/markdown.ts";
import type { Diff } from "./diffs.ts";

const CODE_WORD = /^[\w$]+|\b[\w$]+(?=\()|\b\w*[a-z][A-Z_]\w*/g;

/**
 * The names through which a criterion says that its behaviour is reached: what each code span calls or ends in, as
 * `exportOrders` in `exportOrders([])`. With no span, its first word and any word that is spelled like code.
 */
export function entryPointsIn(criterion: string): string[] {
  const spans = Array.from(criterion.matchAll(/`([^`]+)`/g), ([, span = ""]) =>
    /([\w$]+)\s*\(|^[\w$.:]*?([\w$]+)$/.exec(span),
  );
  return spans.length > 0
    ? spans.flatMap((match) => match?.[1] ?? match?.[2] ?? [])
    : (criterion.match(CODE_WORD) ?? []);
}

/**
 * Any test fails while its imports are missing, even an empty one. So such a failure counts only if the test asserts
 * something, and uses an entry point that the change defines, or defines anew.
 */
export function assertsOnAddedCode(
  source: string | undefined,
  entryPoints: readonly string[],
  diffs: readonly Diff[],
): boolean {
  if (source === undefined || countAssertions(source) === 0) return false;
  const used = withoutComments(source)
    .replace(/"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g, "")
    .split(/[^\w$]+/);
  const removed = new Set(diffs.flatMap((diff) => diff.removed.map(signatureOf)));
  const fresh = diffs.flatMap(({ added }) => [...added.values()]).filter((line) => !removed.has(signatureOf(line)));
  return used
    .filter((name) => entryPoints.some((entry) => bare(entry) === bare(name)))
    .some((name) => fresh.some((line) => defines(line, name)));
}

/** `Slugify`, `slugify` and `slug_ify` are one name in different languages' dress. */
function bare(name: string): string {
  return name.toLowerCase().replaceAll("_", "") || name;
}

/** A definition up to its body, so that a one-line function whose body changes is not taken for a new one. */
function signatureOf(line: string): string {
  return oneLine(line.split(/=>|\{/, 1)[0] ?? "");
}

function defines(line: string, word: string): boolean {
  const name = word.replaceAll("$", "\\$");
  const byKeyword = `\\b(?:function\\*?|class|def|fn|func(?: \\([^)]*\\))?|struct|enum|type|interface|record|trait|export (?:const|let|var))\\s+${name}\\b`;
  const asMember = `\\bexports\\.${name}\\s*=|^(?:const|let) ${name}\\s*=|^\\s*(?:(?:public|protected|static|async|get)\\b[\\w<>[\\], .]* )?${name}\\([^;]*\\)[^;=]*\\{|^\\s*export \\{[^}]*\\b${name}\\b`;
  return word !== "" && new RegExp(`${byKeyword}|${asMember}`).test(line);
}
