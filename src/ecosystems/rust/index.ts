import { z } from "zod";
import type { Ecosystem } from "../ecosystem.ts";
import { outermost } from "../folders.ts";
import { quoted } from "../script.ts";
import { readToml } from "../settings.ts";
import { suiteOf } from "../suite.ts";
import { cargoTest } from "./cargo-test.ts";
import { featuresFor } from "./features.ts";
import { language } from "./language.ts";
import { isCargoOutput, readCargo } from "./report.ts";

const switches = z
  .object({ name: z.string(), test: z.boolean(), harness: z.boolean(), doctest: z.boolean(), autotests: z.boolean() })
  .partial();
const targets = z.union([z.array(switches), switches.transform((one) => [one])]).default([]);
const manifestSchema = z.object({ package: targets, lib: targets, bin: targets, test: targets });

export const rust: Ecosystem = {
  language,
  manifests: /^Cargo\.toml$/,
  detect: (folders, project) =>
    Promise.all(
      outermost(folders).map(async (path) => {
        const features = (await featuresFor(path, project)).join(",");
        // With a feature turned on, nothing else would notice that the crate no longer builds without it.
        return features === ""
          ? { path, test: "cargo test --workspace" }
          : { path, lint: "cargo check --workspace", test: `cargo test --workspace --features ${quoted(features)}` };
      }),
    ),
  follow: async (command) => suiteOf(command, [cargoTest]),
  reportFormats: [{ recognizes: isCargoOutput, read: readCargo }],
  isLinter: ([program, ...args]) =>
    program === "cargo" && args.slice(0, 2).some((verb) => /^(?:clippy|fmt|check|doc)$/.test(verb)),
  isTestTool: ([program, verb]) => program === "cargo" && /^(?:nextest|llvm-cov|hack)$/.test(verb ?? ""),
  resolvedOnBuild: /(?:^|\/)Cargo\.(?:toml|lock)$/,
  runnerSettings: ["**/.cargo/config*"],
  settingsIn: {
    "Cargo.toml": (text) =>
      Object.values(readToml(text, manifestSchema) ?? {})
        .flat()
        .filter(({ name: _, ...given }) => Object.keys(given).length > 0),
  },
  // Rust comes with GitHub's runners.
  setUp: async () => ({ toolchain: [], install: [] }),
};
