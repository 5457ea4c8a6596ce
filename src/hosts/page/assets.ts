import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { type Handler, Hono } from "hono";

const resolve = createRequire(import.meta.url).resolve;

function file(specifier: string, type: string): Handler {
  const headers = { "content-type": `${type}; charset=utf-8`, "cache-control": "max-age=3600" };
  return async (context) => context.body(await readFile(resolve(specifier), "utf8"), 200, headers);
}

export const assets = new Hono()
  .get("style.css", file("./browser/style.css", "text/css"))
  .get("page.js", file("./browser/page.js", "text/javascript"))
  .get("mermaid.js", file("@mermaid-js/tiny", "text/javascript"));
