// The Action is copied into repositories as text, so its grammars and reporters go into one file, read only by the checks.
import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { reporterFiles, wasmOf } from "../dist/ecosystems/assets.js";
import { ECOSYSTEMS } from "../dist/ecosystems/index.js";

const READER = `import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
let assets;
const read = () => (assets ??= JSON.parse(readFileSync(new URL("./assets.json", import.meta.url), "utf8")));
export const wasmOf = async (name) => gunzipSync(Buffer.from(read().wasm[name], "base64"));
export const reporterFiles = async () => read().reporters;`;

export const packAssets = {
  name: "pack-assets",
  setup(bundler) {
    bundler.onLoad({ filter: /dist[\\/]ecosystems[\\/]assets\.js$/ }, () => ({ contents: READER }));
    bundler.onEnd(async () => {
      const grammars = ECOSYSTEMS.flatMap(({ language }) => Object.keys(language.grammars));
      const names = ["tree-sitter", ...grammars.map((grammar) => `tree-sitter-${grammar}`)];
      const packed = await Promise.all(
        names.map(async (name) => [name, gzipSync(await wasmOf(name)).toString("base64")]),
      );
      writeFileSync(
        "action/dist/assets.json",
        JSON.stringify({ wasm: Object.fromEntries(packed), reporters: await reporterFiles() }),
      );
    });
  },
};
