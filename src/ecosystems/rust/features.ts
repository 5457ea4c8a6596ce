import { posix } from "node:path";
import type { Node } from "@vscode/tree-sitter-wasm";
import { z } from "zod";
import type { Project, TestFile } from "../ecosystem.ts";
import { isWithin, nearest } from "../folders.ts";
import { readToml } from "../settings.ts";
import { childrenOf, nameIn, withTree } from "../syntax.ts";
import { featuresIn, itemsIn } from "./items.ts";
import { modulesOf } from "./language.ts";

const target = z.object({ name: z.string(), "required-features": z.array(z.string()).default([]) });
const manifestSchema = z.object({ package: z.object({ name: z.string() }), test: z.array(target).default([]) });

/** The features without which the tests that the change adds or edits would not even be compiled, as `crate/feature`. */
export async function featuresFor(folder: string, project: Project): Promise<string[]> {
  const features: string[] = [];
  for (const file of project.edited.filter(({ path }) => path.endsWith(".rs") && isWithin(folder, path))) {
    const manifestPath = nearest(project.paths, posix.dirname(file.path), "Cargo.toml") ?? "";
    const manifest = readToml(await project.repo.read(manifestPath), manifestSchema);
    if (!manifest) continue;
    const { isIntegration, modules } = modulesOf(file.path);
    const required = manifest.test.find(({ name }) => isIntegration && name.replaceAll("-", "_") === modules[0]);
    const own = [
      ...(required?.["required-features"] ?? []),
      ...(await withTree("rust", file.text, (root) => aroundTests(root, file))),
      ...(await aroundModule(file.path, project)),
    ];
    features.push(...own.map((name) => (name.includes("/") ? name : `${manifest.package.name}/${name}`)));
  }
  // It would not compile on the default toolchain, and no other test would run either.
  const hasOwnToolchain = nearest(project.paths, folder, "rust-toolchain", "rust-toolchain.toml") !== undefined;
  return [...new Set(features)].filter((name) => hasOwnToolchain || !/\/nightly\b/.test(name));
}

function aroundTests(body: Node | null, file: TestFile): string[] {
  const isEdited = (node: Node, docs: readonly Node[]) =>
    file.tests.some(({ text, isGroup }) =>
      isGroup ? docs.map((doc) => doc.text).join("") === text : text.endsWith(node.text),
    );
  const holdsEdited = (node: Node | null): boolean =>
    itemsIn(node).some((item) => isEdited(item.node, item.docs) || holdsEdited(item.node.childForFieldName("body")));
  const inner = itemsIn(body).flatMap(({ node, attributes, docs }) => {
    const inside = node.childForFieldName("body");
    return isEdited(node, docs) || holdsEdited(inside) ? [...featuresIn(attributes), ...aroundTests(inside, file)] : [];
  });
  return [...featuresIn(childrenOf(body).filter(({ type }) => type === "inner_attribute_item")), ...inner];
}

/** Those on the `mod` lines that lead to a file. */
async function aroundModule(path: string, project: Project): Promise<string[]> {
  const module = path.replace(/(?:\/mod)?\.rs$/, "");
  const folder = posix.dirname(module);
  const parent = [`${folder}/mod.rs`, `${folder}.rs`, `${folder}/lib.rs`, `${folder}/main.rs`].find((candidate) =>
    project.paths.includes(candidate),
  );
  if (parent === undefined || /\/(?:lib|main)$/.test(module)) return [];
  const own = await withTree("rust", (await project.repo.read(parent)) ?? "", (root) =>
    itemsIn(root).flatMap(({ node, attributes }) =>
      node.type === "mod_item" && nameIn(node) === posix.basename(module) ? featuresIn(attributes) : [],
    ),
  );
  return [...own, ...(await aroundModule(parent, project))];
}
