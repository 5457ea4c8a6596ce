const NEXT_TEST =
  /\n[ \t]*(?:(?:for \(.*\) )?(?:await )?(?:t\.)?(?:[xf]?(?:test|it|describe)|suite)\b[.(]|(?:async )?def test|@pytest\.|func |#\[(?:\w+::)?test|@(?:Parameterized)?Test)/;
const ASSERTION = /\b(?:assert\w*|expect|should|require\.\w+|pytest\.raises)\b|\bt\.(?:Error|Fatal|Fail)\w*/g;

/** The text of a test, from its title up to the next test. A row of a table is found by the test that holds it. */
export function sourceOfTest(fileText: string, titles: readonly string[]): string | undefined {
  const unescaped = fileText.replace(/\\(['"`])/g, "$1");
  const own = titles.at(-1)?.replace(/(?<=^\w+)(?:\(.*\))?(?:\[.*\])?$/, "");
  for (const title of [
    own,
    titles.find((parent) => /^Test\w+$/.test(parent) && unescaped.includes(`func ${parent}(`)),
  ]) {
    const spelling =
      title && [`"${title}"`, `'${title}'`, `\`${title}\``, ` ${title}(`].find((text) => unescaped.includes(text));
    const isRowName = title === own && titles.some((parent) => parent !== own && unescaped.includes(`func ${parent}(`));
    if (spelling && !isRowName) return bodyFrom(unescaped, unescaped.indexOf(spelling) + spelling.length);
  }
  return undefined;
}

export function bodyFrom(fileText: string, offset: number): string {
  return fileText.slice(offset).split(NEXT_TEST, 1)[0] ?? "";
}

export function withoutComments(source: string): string {
  return source.replace(/\/\*[\s\S]*?(?:\*\/|$)|(?:^|[ \t])(?:\/\/|# ).*/gm, "");
}

export function countAssertions(source: string): number {
  return withoutComments(source).match(ASSERTION)?.length ?? 0;
}
