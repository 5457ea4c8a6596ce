// One small project in each toolchain's dress. A project is its functions of two integers, and files of tests:
// a test has a name and rows of `[function, a, b, expected]`, and may be skipped, slow or flaky.
import { fileURLToPath } from "node:url";

const lines = (items, write) => items.map(write).join("\n");
const identifier = (name) => name.replace(/[-. ]/g, "_").toLowerCase();
const capital = (name) => name.charAt(0).toUpperCase() + name.slice(1);
const usedBy = (tests) => [...new Set(tests.flatMap(({ rows }) => rows.map(([name]) => name)))];
const modulesOf = (folder) => fileURLToPath(new URL(`../../${folder}node_modules`, import.meta.url));

function javascript({ script, header, assertion, isModule = true, modules }) {
  const load = (names, from) =>
    isModule ? `import { ${names} } from "${from}";` : `const { ${names} } = require("${from}");`;
  const body = ({ rows, sleep, flaky }) => [
    sleep && `await new Promise((done) => setTimeout(done, ${sleep * 1000}));`,
    flaky &&
      `if (!existsSync(${JSON.stringify(flaky)})) { writeFileSync(${JSON.stringify(flaky)}, ""); throw new Error("cold"); }`,
    ...rows.map(([name, a, b, expected]) => assertion(`${name}(${a}, ${b})`, expected)),
  ];
  return {
    modules,
    own: "npm test",
    manifest: {
      "package.json": JSON.stringify({ type: isModule ? "module" : "commonjs", scripts: { test: script } }),
      ".gitignore": "node_modules\n",
    },
    source: (module, functions) => ({
      [`src/${module}.js`]: lines(Object.entries(functions), ([name, value]) =>
        isModule
          ? `export function ${name}(a, b) {\n  return ${value};\n}\n`
          : `exports.${name} = (a, b) => ${value};\n`,
      ),
    }),
    tests: (file, tests, imports = usedBy(tests)) => ({
      [`test/${file}.test.js`]: `${header}\n${load("existsSync, writeFileSync", "node:fs")}\n${load(imports.join(", "), "../src/calc.js")}\n\n${lines(
        tests,
        (test) =>
          `test${test.isSkipped ? ".skip" : ""}("${test.name}", async () => {\n${lines(body(test).filter(Boolean), (line) => `  ${line}`)}\n}${test.sleep && !script.startsWith("node") ? ", 60000" : ""});\n`,
      )}`,
    }),
  };
}

const expecting = (call, expected) => `expect(${call}).toBe(${expected});`;

export const TOOLCHAINS = {
  "node:test": javascript({
    script: "node --test",
    header: 'import assert from "node:assert/strict";\nimport { test } from "node:test";',
    assertion: (call, expected) => `assert.equal(${call}, ${expected});`,
  }),
  vitest: javascript({
    script: "vitest run",
    header: 'import { expect, test } from "vitest";',
    assertion: expecting,
    modules: modulesOf(""),
  }),
  jest: javascript({
    script: "jest",
    header: "",
    assertion: expecting,
    isModule: false,
    modules: modulesOf("test/full/"),
  }),

  pytest: {
    own: "python3 -m pytest",
    manifest: { "pyproject.toml": '[project]\nname = "calc"\nversion = "0"\n' },
    source: (module, functions) => ({
      [`${module}.py`]: lines(
        Object.entries(functions),
        ([name, value]) => `def ${name}(a, b):\n    return ${value}\n\n`,
      ),
    }),
    tests: (file, tests, imports = usedBy(tests)) => ({
      [`tests/test_${file}.py`]: `import os, time\nimport pytest\n${imports.length > 0 ? `from calc import ${imports.join(", ")}` : ""}\n\n${lines(
        tests,
        ({ name, rows, isSkipped, sleep, flaky }) =>
          [
            isSkipped && "@pytest.mark.skip",
            rows.length > 1 &&
              `@pytest.mark.parametrize("a, b, expected", [${rows.map(([, ...row]) => `(${row.join(", ")})`).join(", ")}])`,
            `def test_${identifier(name)}(${rows.length > 1 ? "a, b, expected" : ""}):`,
            sleep && `    time.sleep(${sleep})`,
            flaky &&
              `    if not os.path.exists("${flaky}"):\n        open("${flaky}", "w").close()\n        raise AssertionError("cold")`,
            rows.length > 1
              ? `    assert ${rows[0][0]}(a, b) == expected`
              : lines(rows, ([call, a, b, expected]) => `    assert ${call}(${a}, ${b}) == ${expected}`) || "    pass",
            "\n",
          ]
            .filter(Boolean)
            .join("\n"),
      )}`,
    }),
  },

  go: {
    own: "go vet ./... && go build ./... && go test -count=1 ./...",
    manifest: { "go.mod": "module example.com/calc\n\ngo 1.22\n" },
    source: (module, functions) => ({
      [`${module}.go`]: `package calc\n\n${lines(Object.entries(functions), ([name, value]) => `func ${capital(name)}(a, b int) int {\n\treturn ${value}\n}\n`)}`,
    }),
    tests: (file, tests, imports = []) => ({
      [`${file}_test.go`]: `package calc\n\nimport (\n\t"os"\n\t"testing"\n\t"time"\n)\n\nvar _, _ = os.Stat, time.Sleep\n${lines(imports, (name) => `var _ = ${capital(name)}`)}\n\n${lines(
        tests,
        ({ name, rows, isSkipped, sleep, flaky }) =>
          [
            `func Test${identifier(name).toUpperCase()}(t *testing.T) {`,
            isSkipped && "\tt.Skip()",
            sleep && `\ttime.Sleep(${sleep} * time.Second)`,
            flaky &&
              `\tif _, err := os.Stat("${flaky}"); err != nil {\n\t\tos.WriteFile("${flaky}", nil, 0o600)\n\t\tt.Fatal("cold")\n\t}`,
            lines(
              rows,
              ([call, a, b, expected]) =>
                `\tt.Run("row", func(t *testing.T) {\n\t\tif got := ${capital(call)}(${a}, ${b}); got != ${expected} {\n\t\t\tt.Errorf("got %d", got)\n\t\t}\n\t})`,
            ),
            "}\n",
          ]
            .filter(Boolean)
            .join("\n"),
      )}`,
    }),
  },

  cargo: {
    own: "cargo test --workspace",
    manifest: {
      "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
      ".gitignore": "target\nCargo.lock\n",
    },
    source: (module, functions) => ({
      [`src/${module === "calc" ? "lib" : module}.rs`]: lines(
        Object.entries(functions),
        ([name, value]) => `pub fn ${name}(a: i32, b: i32) -> i32 {\n    ${value}\n}\n`,
      ),
    }),
    tests: (file, tests, imports = usedBy(tests)) => ({
      [`tests/${file}.rs`]: `#[allow(unused_imports)]\nuse calc::{${imports.join(", ")}};\n\n${lines(
        tests,
        ({ name, rows, isSkipped, sleep, flaky }) =>
          [
            "#[test]",
            isSkipped && "#[ignore]",
            `fn ${identifier(name)}() {`,
            sleep && `    std::thread::sleep(std::time::Duration::from_secs(${sleep}));`,
            flaky &&
              `    if std::fs::metadata("${flaky}").is_err() {\n        std::fs::write("${flaky}", "").unwrap();\n        panic!("cold");\n    }`,
            lines(rows, ([call, a, b, expected]) => `    assert_eq!(${call}(${a}, ${b}), ${expected});`),
            "}\n",
          ]
            .filter(Boolean)
            .join("\n"),
      )}`,
    }),
  },

  maven: {
    own: "mvn --batch-mode test",
    manifest: {
      ".gitignore": "target\n",
      "pom.xml": `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>calc</artifactId>
  <version>1</version>
  <properties>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
  </properties>
  <dependencies>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.10.2</version><scope>test</scope></dependency>
  </dependencies>
  <build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin></plugins></build>
</project>
`,
    },
    source: (module, functions) => ({
      [`src/main/java/${capital(module)}.java`]: `public class ${capital(module)} {\n${lines(Object.entries(functions), ([name, value]) => `  public static int ${name}(int a, int b) {\n    return ${value};\n  }`)}\n}\n`,
    }),
    tests: (file, tests, imports = []) => ({
      [`src/test/java/${capital(file)}Test.java`]: `import static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.*;\n\nclass ${capital(file)}Test {\n${lines(imports, (name) => `  java.util.function.IntBinaryOperator ${name} = Calc::${name};`)}\n${lines(
        tests,
        ({ name, rows, isSkipped, sleep, flaky }) =>
          [
            "  @Test",
            isSkipped && "  @Disabled",
            `  void ${identifier(name)}() throws Exception {`,
            sleep && `    Thread.sleep(${sleep * 1000});`,
            flaky && `    if (new java.io.File("${flaky}").createNewFile()) fail("cold");`,
            lines(rows, ([call, a, b, expected]) => `    assertEquals(${expected}, Calc.${call}(${a}, ${b}));`),
            "  }",
          ]
            .filter(Boolean)
            .join("\n"),
      )}\n}\n`,
    }),
  },
};
