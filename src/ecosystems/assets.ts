// The Action's bundle has a module of its own in place of this one, which reads the same from files beside it.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { glob } from "tinyglobby";
import type { File } from "../core/repo.ts";

/** A copy of the Action has only the grammars that its repository needed. */
export function hasWasm(_name: string): boolean {
  return true;
}

/** Tree-sitter itself, or a grammar. */
export function wasmOf(name: string): Promise<Uint8Array> {
  return readFile(createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/${name}.wasm`));
}

/** What is loaded into a project's own runner, to have it report. */
export async function reporterFiles(): Promise<File[]> {
  const folder = new URL("./", import.meta.url);
  const paths = await glob("*/reporters/**", { cwd: fileURLToPath(folder) });
  return Promise.all(paths.sort().map(async (path) => ({ path, text: await readFile(new URL(path, folder), "utf8") })));
}
