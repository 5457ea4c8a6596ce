const NEXT_TEST =
  /\n[ \t]*(?:(?:await )?(?:t\.)?(?:test|it|describe|suite)\b[.(]|(?:async )?def test|func Test|#\[test\]|@Test)/;

/** The text of a test, from its title up to the next test. A title that is built at run time is not found. */
export function sourceOfTest(fileText: string, titles: readonly string[]): string | undefined {
  const title = titles.at(-1)?.replace(/\[.*\]$/, "");
  if (!title) return undefined;
  const unescaped = fileText.replace(/\\(['"`])/g, "$1");
  const spelling = [`"${title}"`, `'${title}'`, `\`${title}\``, ` ${title}(`].find((text) => unescaped.includes(text));
  if (spelling === undefined) return undefined;
  return unescaped.slice(unescaped.indexOf(spelling) + spelling.length).split(NEXT_TEST, 1)[0];
}
