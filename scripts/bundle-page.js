// The sandbox page's script and styles run in a browser, so the compiler leaves them out.
import { build } from "esbuild";

await build({
  entryPoints: ["src/hosts/page/browser/page.ts", "src/hosts/page/browser/style.css"],
  outdir: "dist/hosts/page/browser",
  bundle: true,
  target: "es2023",
});
