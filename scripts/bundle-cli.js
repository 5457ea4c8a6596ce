// Points dist/cli.js at a bundle, because loading some 600 modules one by one takes longer than most commands do.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import { build } from "esbuild";
import { FOR_NODE } from "./bundle-options.js";

const LOADED_BY_MOST =
  /^(?:commander|diff|execa|mdast-|micromark-|package-manager|picomatch|saxes|smol-toml|tap-parser|tinyglobby|unbash|yaml|zod)/;
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

/** Modules find the files that ship beside them by their own address, so each keeps the one that `tsc` gave it. */
const keepAddresses = {
  name: "keep-addresses",
  setup(bundler) {
    bundler.onLoad({ filter: /\.js$/ }, ({ path }) => {
      const inDist = relative("dist", path).replaceAll("\\", "/");
      if (inDist.startsWith("..")) return undefined;
      const address = `new URL(${JSON.stringify(`../${inDist}`)}, import.meta.url).href`;
      return { contents: readFileSync(path, "utf8").replaceAll("import.meta.url", address) };
    });
  },
};

rmSync("dist/bundle", { recursive: true, force: true });
await build({
  ...FOR_NODE,
  entryPoints: { program: "dist/hosts/cli/program.js" },
  outdir: "dist/bundle",
  splitting: true,
  external: Object.keys(dependencies).filter((name) => !LOADED_BY_MOST.test(name)),
  plugins: [keepAddresses],
});
writeFileSync(
  "dist/cli.js",
  readFileSync("dist/cli.js", "utf8").replace("./hosts/cli/program.js", "./bundle/program.js"),
);
