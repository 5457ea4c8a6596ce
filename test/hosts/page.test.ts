import { request } from "node:http";
import { expect, test } from "vitest";
import { markdownHtml } from "../../src/hosts/page/markdown.ts";
import { project } from "../support/project.ts";
import { sandboxPage } from "../support/sandbox-page.ts";

test.each([
  ["<script>alert(1)</script>", "&lt;script&gt;alert(1)&lt;/script&gt;"],
  ['<details open ontoggle="x()">', "&lt;details open ontoggle=&quot;x()&quot;&gt;"],
  ["<details><summary>More</summary>", "<details><summary>More</summary>"],
  ["[go](javascript:alert(1))", '<p><a rel="noreferrer">go</a></p>'],
  ["[go][1]\n\n[1]: javascript:alert(1)", "<p>go</p>"],
  ["![beacon](https://example.com/x.png)", "<p>beacon</p>"],
  ["<!-- throughline:1:status: -->\nSee #3 and `#4`", '\n<p>See <a href="3">#3</a> and <code>#4</code></p>'],
])("%j is shown as %j", (markdown, shown) => {
  expect(String(markdownHtml(markdown))).toBe(shown);
});

test("only its own page can drive the sandbox", async () => {
  const url = new URL(await sandboxPage((await project({ "README.md": "" })).root));
  const post = (path, headers) =>
    new Promise((resolve) => {
      const form = { "content-type": "application/x-www-form-urlencoded", origin: url.origin, ...headers };
      request(new URL(path, url), { method: "POST", headers: form }, (response) =>
        resolve(response.resume().statusCode),
      ).end("title=Hello");
    });
  const refused = [
    await post("/issues"),
    await post("issues", { origin: "https://example.com" }),
    await post("issues", { host: `example.com:${url.port}` }),
  ];
  expect(refused).toEqual([403, 403, 403]);
  expect(await (await fetch(url)).text()).not.toContain("Hello");
  expect([await post("issues"), await (await fetch(url)).text()]).toEqual([303, expect.stringContaining("#1 Hello")]);
});
