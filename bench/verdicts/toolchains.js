// One small project in each toolchain's dress. A project is its functions of two integers, and files of tests:
// a test has a name and rows of `[function, a, b, expected]`, and may be skipped or slow. A flaky one fails the first time that it meets the base.
import { fileURLToPath } from "node:url";

const lines = (items, write) => items.map(write).join("\n");
const identifier = (name) => name.replace(/[-. ]/g, "_").toLowerCase();
const capital = (name) => name.charAt(0).toUpperCase() + name.slice(1);
const usedBy = (tests) => [...new Set(tests.flatMap(({ rows }) => rows.map(([name]) => name)))];
const modulesOf = (folder) => fileURLToPath(new URL(`../../${folder}node_modules`, import.meta.url));

function javascript({
  script,
  header,
  assertion,
  isModule = true,
  modules,
  declare = "test",
  skipped = `${declare}.skip`,
  argument = "",
  footer = "",
  limit = "",
}) {
  const load = (names, from) =>
    isModule ? `import { ${names} } from "${from}";` : `const { ${names} } = require("${from}");`;
  const body = ({ rows, sleep, flaky }) => [
    sleep && `await new Promise((done) => setTimeout(done, ${sleep * 1000}));`,
    flaky &&
      `if (sum(1, 2) !== 3 && !existsSync(${JSON.stringify(flaky)})) { writeFileSync(${JSON.stringify(flaky)}, ""); throw new Error("cold"); }`,
    ...rows.map(([name, a, b, expected]) => assertion(`${name}(${a}, ${b})`, expected)),
  ];
  return {
    modules,
    own: "npm test",
    crash: 'process.kill(process.pid, "SIGKILL")',
    hang: "(() => { for (;;); })()",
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
          `${test.isSkipped ? skipped : declare}("${test.name}", async (${argument}) => {\n${lines(body(test).filter(Boolean), (line) => `  ${line}`)}\n}${test.sleep ? limit : ""});\n`,
      )}${footer}`,
    }),
  };
}

const python = {
  crash: '__import__("os")._exit(3)',
  hang: "any(iter(int, 1))",
  source: (module, functions) => ({
    [`${module}.py`]: lines(
      Object.entries(functions),
      ([name, value]) => `def ${name}(a, b):\n    return ${value}\n\n`,
    ),
  }),
};

function testCases(header, parent) {
  const method = ({ name, rows, isSkipped, sleep, flaky }) => [
    isSkipped && '    @unittest.skip("later")',
    `    def test_${identifier(name)}(self):`,
    sleep && `        time.sleep(${sleep})`,
    flaky &&
      `        if sum(1, 2) != 3 and not os.path.exists("${flaky}"):\n            open("${flaky}", "w").close()\n            self.fail("cold")`,
    ...rows.map(
      ([call, a, b, expected]) =>
        `        with self.subTest():\n            self.assertEqual(${call}(${a}, ${b}), ${expected})`,
    ),
    "        pass\n",
  ];
  return (file, tests, imports = usedBy(tests)) => ({
    [`tests/test_${file}.py`]: `import os, time, unittest\n${header}\n${imports.length > 0 ? `from calc import ${imports.join(", ")}` : ""}\n\nclass Calc(${parent}):\n${lines(tests, (test) => method(test).filter(Boolean).join("\n")) || "    pass"}`,
  });
}

const inJava = (body) => `((java.util.function.IntSupplier) () -> { ${body} }).getAsInt()`;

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
    limit: ", 60000",
    modules: modulesOf(""),
  }),
  jest: javascript({
    script: "jest",
    header: "",
    assertion: expecting,
    limit: ", 60000",
    isModule: false,
    modules: modulesOf("test/full/"),
  }),
  mocha: javascript({
    script: "mocha --timeout 60000 --reporter dot --bail",
    header: 'import assert from "node:assert/strict";',
    declare: "it",
    assertion: (call, expected) => `assert.equal(${call}, ${expected});`,
    modules: modulesOf("test/full/"),
  }),
  ava: javascript({
    script: "ava --timeout 1m --verbose",
    header: 'import test from "ava";',
    argument: "t",
    assertion: (call, expected) => `t.is(${call}, ${expected});`,
    modules: modulesOf("test/full/"),
  }),
  tape: javascript({
    script: "tape test/*.js | cat",
    header: 'const test = require("tape");',
    argument: "t",
    isModule: false,
    assertion: (call, expected) => `t.equal(${call}, ${expected});`,
    modules: modulesOf("test/full/"),
  }),
  tap: javascript({
    script: "tap --disable-coverage --allow-empty-coverage --reporter terse",
    header: 'import tap from "tap";',
    declare: "tap.test",
    skipped: "tap.skip",
    argument: "t",
    assertion: (call, expected) => `t.equal(${call}, ${expected});`,
    modules: modulesOf("test/full/"),
  }),
  uvu: javascript({
    script: "uvu test",
    header: 'import { test } from "uvu";\nimport * as assert from "uvu/assert";',
    assertion: (call, expected) => `assert.is(${call}, ${expected});`,
    footer: "await null;\ntest.run();\n",
    modules: modulesOf("test/full/"),
  }),

  pytest: {
    ...python,
    own: "python3 -m pytest",
    manifest: { "pyproject.toml": '[project]\nname = "calc"\nversion = "0"\n' },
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
              `    if sum(1, 2) != 3 and not os.path.exists("${flaky}"):\n        open("${flaky}", "w").close()\n        raise AssertionError("cold")`,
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
  unittest: {
    ...python,
    own: "python3 -m unittest discover -s tests",
    manifest: { "pyproject.toml": '[project]\nname = "calc"\nversion = "0"\n' },
    tests: testCases("", "unittest.TestCase"),
  },
  Django: {
    ...python,
    own: ".venv/bin/python manage.py test",
    install: "python3 -m venv .venv && .venv/bin/pip install --quiet --no-compile django",
    manifest: {
      ".gitignore": ".venv\n",
      "tests/__init__.py": "",
      "site_settings.py": 'SECRET_KEY = "none"\nDATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3"}}\n',
      "manage.py":
        'import os\nfrom django.core.management import execute_from_command_line\nos.environ["DJANGO_SETTINGS_MODULE"] = "site_settings"\nexecute_from_command_line()\n',
    },
    tests: testCases("import django.test", "django.test.TestCase"),
  },

  go: {
    crash: 'func() int { panic("no") }()',
    hang: "func() int {\n\t\tfor {\n\t\t}\n\t}()",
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
              `\tif _, err := os.Stat("${flaky}"); Sum(1, 2) != 3 && err != nil {\n\t\tos.WriteFile("${flaky}", nil, 0o600)\n\t\tt.Fatal("cold")\n\t}`,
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
    crash: "std::process::abort()",
    hang: "loop {}",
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
              `    if sum(1, 2) != 3 && std::fs::metadata("${flaky}").is_err() {\n        std::fs::write("${flaky}", "").unwrap();\n        panic!("cold");\n    }`,
            lines(rows, ([call, a, b, expected]) => `    assert_eq!(${call}(${a}, ${b}), ${expected});`),
            "}\n",
          ]
            .filter(Boolean)
            .join("\n"),
      )}`,
    }),
  },

  maven: {
    crash: inJava("Runtime.getRuntime().halt(3); return 0;"),
    hang: inJava("for (;;) {}"),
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
            flaky && `    if (Calc.sum(1, 2) != 3 && new java.io.File("${flaky}").createNewFile()) fail("cold");`,
            lines(rows, ([call, a, b, expected]) => `    assertEquals(${expected}, Calc.${call}(${a}, ${b}));`),
            "  }",
          ]
            .filter(Boolean)
            .join("\n"),
      )}\n}\n`,
    }),
  },
};

TOOLCHAINS.gradle = {
  ...TOOLCHAINS.maven,
  own: "gradle --no-daemon test",
  manifest: {
    ".gitignore": "build\n.gradle\n",
    "settings.gradle": 'rootProject.name = "calc"\n',
    "build.gradle": `plugins { id "java" }
repositories { mavenCentral() }
dependencies {
  testImplementation "org.junit.jupiter:junit-jupiter:5.10.2"
  testRuntimeOnly "org.junit.platform:junit-platform-launcher"
}
test { useJUnitPlatform() }
`,
  },
};
