const NEXT_TEST =
  /\n[ \t]*(?:(?:for \(.*\) )?(?:await )?(?:t\.)?(?:[xf]?(?:test|it|describe)|suite)\b[.(]|(?:async )?def test|@pytest\.|func |#\[(?:\w+::)?test|@(?:Parameterized)?Test)/;
const ASSERTION =
  /\b(?:assert\w*|expect|should|require\.\w+|pytest\.raises)\b|\bt\.(?:Error|Fatal|Fail)\w*|\bt\.(?:is|not|ok|true|false|truthy|falsy|like|same|match|has|regex|throws|rejects|snapshot|\w*[eE]qual)\w*(?=\()/g;
const STRING = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`/g;
const COMMENT = /\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|(?:^|[ \t])(?:\/\/|#(?: |assert|self\.)).*/;
const STRING_OR_COMMENT = new RegExp(`(${STRING.source})|${COMMENT.source}`, "gm");
const PLACEHOLDER = /\$\{[^}]*\}|%[sdifjop#]|\$[\w.]+/;
const MIN_FIXED_TITLE = 4;

/** The text of a test, from its title up to the next test. A row of a table is found by the test that holds it. */
export function sourceOfTest(fileText: string, titles: readonly string[]): string | undefined {
  const unescaped = fileText.replace(/\\(['"`])/g, "$1");
  // Go's subtests are named freely, often alike, and only their function's name is sure to be in one file alone.
  const goFunction = /^func Test/m.test(fileText) ? titles.find((title) => /^Test\w*$/.test(title)) : undefined;
  const title = goFunction ?? titles.at(-1)?.replace(/(?<=^\w+)(?:\(.*\))?(?:\[.*\])?$/, "");
  const spelling =
    title && [`"${title}"`, `'${title}'`, `\`${title}\``, ` ${title}(`].find((text) => unescaped.includes(text));
  if (spelling) return bodyFrom(unescaped, unescaped.indexOf(spelling) + spelling.length);
  return goFunction ? undefined : sourceOfRow(unescaped, titles.at(-1) ?? "");
}

/** The rows of a table have a title such as `adds ${a}`, `adds %s` or `adds $a`. */
function sourceOfRow(fileText: string, title: string): string | undefined {
  for (const { 0: literal, index } of fileText.matchAll(STRING)) {
    const parts = literal.slice(1, -1).split(PLACEHOLDER);
    const isTemplate = parts.length > 1 && parts.join("").trim().length >= MIN_FIXED_TITLE;
    if (isTemplate && fills(parts, title)) return bodyFrom(fileText, index + literal.length);
  }
  return undefined;
}

/** Whether a title is these fixed parts, in order, with anything between them. */
export function fills(parts: readonly string[], title: string): boolean {
  const end = parts.reduce(
    (from, part) => (title.includes(part, from) ? title.indexOf(part, from) + part.length : Infinity),
    0,
  );
  return end <= title.length && title.startsWith(parts[0] ?? "") && title.endsWith(parts.at(-1) ?? "");
}

export function bodyFrom(fileText: string, offset: number): string {
  return fileText.slice(offset).split(NEXT_TEST, 1)[0] ?? "";
}

export function withoutComments(source: string): string {
  return source.replace(STRING_OR_COMMENT, "$1");
}

export function countAssertions(source: string): number {
  return source.replace(STRING_OR_COMMENT, "").match(ASSERTION)?.length ?? 0;
}
