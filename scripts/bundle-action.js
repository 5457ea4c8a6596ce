// Makes action/dist from the compiled sources: a small entry, and the files of each part that a repository may need.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { reporterFiles, wasmOf } from "../dist/ecosystems/assets.js";
import { ECOSYSTEMS } from "../dist/ecosystems/index.js";
import { shippedFiles } from "../dist/model/shipped.js";
import { FOR_NODE } from "./bundle-options.js";

const PARTS = {
  entry: "dist/hosts/action/main.js",
  checks: "dist/hosts/action/checks-step.js",
  bot: "dist/hosts/action/bot-step.js",
  anthropic: "dist/model/anthropic.js",
  openai: "dist/model/openai.js",
};

// The Action is copied into repositories as text, so what these modules would read from our package is put in their place.
const STAND_INS = {
  "model/shipped": `const files = ${JSON.stringify(await shippedFiles())}; export const shippedFiles = async () => files;`,
  "ecosystems/assets": `import { existsSync, readFileSync } from "node:fs";
    import { gunzipSync } from "node:zlib";
    const beside = (name) => new URL(name, import.meta.url);
    export const hasWasm = (name) => existsSync(beside(name + ".txt"));
    export const wasmOf = async (name) => gunzipSync(Buffer.from(readFileSync(beside(name + ".txt"), "utf8"), "base64"));
    export const reporterFiles = async () => JSON.parse(readFileSync(beside("reporters.json"), "utf8"));`,
};
const standIns = {
  name: "stand-ins",
  setup(bundler) {
    for (const [module, contents] of Object.entries(STAND_INS))
      bundler.onLoad({ filter: new RegExp(`dist.${module.replace("/", ".")}\\.js$`) }, () => ({ contents }));
  },
};

rmSync("action/dist", { recursive: true, force: true });
const { metafile } = await build({
  ...FOR_NODE,
  entryPoints: { index: PARTS.entry },
  outdir: "action/dist",
  outExtension: { ".js": ".mjs" },
  splitting: true,
  // Tree-sitter asks where it is, though it is handed its WebAssembly.
  define: { __filename: "import.meta.filename" },
  minify: true,
  keepNames: true,
  metafile: true,
  legalComments: "none",
  plugins: [standIns],
});
const write = (name, text) => writeFileSync(`action/dist/${name}`, text);

const inputs = Object.keys(metafile.inputs);
const stowaway = inputs.find((path) =>
  /^dist\/(?:sandbox|hosts\/(?:app|demo|cli))\/|node_modules\/(?:probot|bullmq|hono)\//.test(path),
);
if (stowaway) throw new Error(`${stowaway} does not belong in the Action.`);

/** All that a part loads, short of the other parts. */
function filesOf(entry) {
  const { outputs } = metafile;
  const files = new Set(Object.keys(outputs).filter((path) => outputs[path].entryPoint === entry));
  for (const file of files)
    for (const { path } of outputs[file].imports)
      if (path in outputs && !Object.values(PARTS).includes(outputs[path].entryPoint)) files.add(path);
  return Array.from(files, (path) => basename(path));
}
const parts = Object.fromEntries(Object.entries(PARTS).map(([part, entry]) => [part, filesOf(entry)]));
parts.entry.push("licenses.txt", "tree-sitter.txt");
parts.checks.push("reporters.json");
const grammars = ECOSYSTEMS.flatMap(({ language }) => Object.keys(language.grammars));
for (const grammar of grammars) parts[grammar] = [`tree-sitter-${grammar}.txt`];
for (const name of ["tree-sitter", ...grammars.map((grammar) => `tree-sitter-${grammar}`)])
  write(`${name}.txt`, gzipSync(await wasmOf(name)).toString("base64"));
write("reporters.json", JSON.stringify(await reporterFiles()));
write("parts.json", JSON.stringify(parts));

const packages = [...new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []))].sort();
const notices = packages.map((folder) => {
  const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, "utf8") : ""}`;
});
write("licenses.txt", [readFileSync("LICENSE", "utf8"), ...notices].join("\n---\n\n"));
