// Makes action/dist from the compiled sources: a small entry, and one file with the steps, their libraries and the prompts.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { shippedFiles } from "../dist/model/shipped.js";
import { packAssets } from "./bundle-assets.js";
import { FOR_NODE } from "./bundle-options.js";

const inlineShippedFiles = {
  name: "inline-shipped-files",
  setup(bundler) {
    bundler.onLoad({ filter: /dist[\\/]model[\\/]shipped\.js$/ }, async () => ({
      contents: `const files = ${JSON.stringify(await shippedFiles())}; export const shippedFiles = async () => files;`,
    }));
  },
};

const keepStepsApart = {
  name: "keep-steps-apart",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/steps\.js$/ }, ({ importer }) =>
      /action[\\/]main\.js$/.test(importer) ? { path: "./steps.mjs", external: true } : undefined,
    );
  },
};

const { metafile } = await build({
  ...FOR_NODE,
  entryPoints: { index: "dist/hosts/action/main.js", steps: "dist/hosts/action/steps.js" },
  outdir: "action/dist",
  outExtension: { ".js": ".mjs" },
  // Tree-sitter asks where it is, though it is handed its WebAssembly.
  define: { __filename: "import.meta.filename" },
  minify: true,
  keepNames: true,
  metafile: true,
  legalComments: "none",
  plugins: [inlineShippedFiles, keepStepsApart, packAssets],
});

const inputs = Object.keys(metafile.inputs);
const stowaway = inputs.find((path) =>
  /^dist\/(?:sandbox|hosts\/(?:app|demo|cli))\/|node_modules\/(?:probot|bullmq|hono)\//.test(path),
);
if (stowaway) throw new Error(`${stowaway} does not belong in the Action.`);

const packages = [...new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []))].sort();
const notices = packages.map((folder) => {
  const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, "utf8") : ""}`;
});
writeFileSync("action/dist/licenses.txt", [readFileSync("LICENSE", "utf8"), ...notices].join("\n---\n\n"));
