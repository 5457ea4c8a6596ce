import { checksIn } from "../checks.ts";
import { gave, type Language } from "../ecosystem.ts";
import { inCamelCase } from "../spelling.ts";
import { childrenOf, descendantsOf, nameIn } from "../syntax.ts";
import { definitionsIn } from "./definitions.ts";

export const language: Language = {
  sources: /\.(?:java|kt|groovy|scala)$/,
  testFiles: ["**/src/{*Test,testFixtures}/**"],
  spell: inCamelCase,
  grammars: { java: /\.java$/ },
  testsIn: (root) =>
    descendantsOf(root, "method_declaration")
      .filter((method) => childrenOf(method.firstNamedChild).some((modifier) => /Test$/.test(nameIn(modifier))))
      // One with a display name, or with parameters under Gradle, is not reported by its method's name.
      .map((method) => ({
        name: [nameIn(method)],
        within: [],
        text: method.text,
        checks: checksIn(method),
        isGroup: /@(?:DisplayName|Parameterized|Repeated)/.test(method.text),
      })),
  definitionsIn,
  never: (condition) => `false && (${condition})`,
  nothing: ";",
  failing: "if (true) throw new Error();",
  comment: "//",
  exampleTest: ({ call, value, number }) => `@Test
public void challenge${number}() throws Exception {
  Object actual = ${call};
  boolean isSame = actual instanceof Number
      ? Double.valueOf("" + actual).equals(Double.valueOf("" + ${value}))
      : ("" + actual).equals("" + ${value});
  if (!isSame) throw new AssertionError("${gave('" + actual + "')}");
}`,
  hidesSource: true,
  endOfTests: (text) => text.lastIndexOf("}"),
};
