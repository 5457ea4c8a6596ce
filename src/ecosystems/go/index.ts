import { posix } from "node:path";
import type { Ecosystem } from "../ecosystem.ts";
import { isWithin, nearest } from "../folders.ts";
import { suiteOf } from "../suite.ts";
import { goTest } from "./go-test.ts";
import { language } from "./language.ts";
import { isGoOutput, readGo } from "./report.ts";

const SETUP_GO = "actions/setup-go@7a3fe6cf4cb3a834922a1244abfce67bcef6a0c5 # v6.2.0";

export const go: Ecosystem = {
  language,
  manifests: /^go\.mod$/,
  // `./...` stops at a module's edge, so each has its own checks. `go vet` compiles all that `go build` would.
  detect: async (folders, { paths }) =>
    folders.map((path) => {
      const isOwnTest = (file: string) =>
        file.endsWith("_test.go") &&
        isWithin(path, file) &&
        nearest(paths, posix.dirname(file), "go.mod") === posix.join(path, "go.mod");
      return { path, lint: "go vet ./...", test: path === "." || paths.some(isOwnTest) ? "go test ./..." : undefined };
    }),
  follow: async (command) => suiteOf(command, [goTest]),
  reportFormats: [{ recognizes: isGoOutput, read: readGo }],
  isLinter: ([program, verb]) =>
    /^(?:golangci-lint|staticcheck|gofmt|golint)$/.test(program ?? "") || (program === "go" && verb === "vet"),
  isTestTool: ([program]) => program === "gotestsum",
  resolvedOnBuild: /(?:^|\/)go\.(?:mod|sum)$/,
  runnerSettings: [],
  settingsIn: {},
  async setUp(folder, { paths }) {
    const file = paths.includes("go.mod") ? "go.mod" : posix.join(folder, "go.mod");
    return { toolchain: [{ uses: SETUP_GO, with: { "go-version-file": file } }], install: [] };
  },
};
