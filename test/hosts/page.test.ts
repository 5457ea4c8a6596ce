import { request } from "node:http";
import { expect, test } from "vitest";
import { HOME_ACTIONS, ITEM_ACTIONS } from "../../src/hosts/page/actions.ts";
import { markdownHtml } from "../../src/hosts/page/markdown.ts";
import { sandboxClient } from "../support/sandbox-page.ts";

test.each([
  ["<script>alert(1)</script>", "&lt;script&gt;alert(1)&lt;/script&gt;"],
  ['<details open ontoggle="x()">', "&lt;details open ontoggle=&quot;x()&quot;&gt;"],
  ["<details><summary>More</summary>", "<details><summary>More</summary>"],
  ["</details><details></details></details>", "<details></details>"],
  ["[go](javascript:alert(1))", '<p><a rel="noreferrer">go</a></p>'],
  ["[go][1]\n\n[1]: javascript:alert(1)", "<p>go</p>"],
  ["![beacon](https://example.com/x.png)", "<p>beacon</p>"],
  ["<!-- throughline:1:status: -->\nSee #3 and `#4`", '\n<p>See <a href="3">#3</a> and <code>#4</code></p>'],
])("%j is shown as %j", (markdown, shown) => {
  expect(String(markdownHtml(markdown))).toBe(shown);
});

const MARKUP = `</textarea></title>"'><img src=x>`;

test("only its own page can drive the sandbox, by any route", async () => {
  const { url, read, post } = await sandboxClient();
  await post("issues", { title: "First" });
  const { origin, port, pathname } = new URL(url);
  const statusOf = (path, headers) =>
    new Promise((resolve) => {
      const form = { "content-type": "application/x-www-form-urlencoded", ...headers };
      request(new URL(path, url), { method: "POST", headers: form }, (response) =>
        resolve(response.resume().statusCode),
      ).end("title=Hello&body=Hello&label=Hello");
    });
  const before = await read("1");
  for (const path of [...Object.keys(HOME_ACTIONS), ...Object.keys(ITEM_ACTIONS).map((name) => `1/${name}`)]) {
    const refused = [
      await statusOf(`/${path}`, { origin }),
      await statusOf(path, {}),
      await statusOf(path, { origin: "https://example.com" }),
      await statusOf(path, { origin, host: `example.com:${port}` }),
    ];
    expect(refused, path).toEqual([403, 403, 403, 403]);
  }
  expect(await read("1")).toBe(before);
  expect(await (await fetch(origin)).text()).not.toContain(pathname);
  expect([await statusOf("issues", { origin }), await read()]).toEqual([303, expect.stringContaining("#2 Hello")]);
});

test("every error page says what is wrong, leads home, and has the content security policy", async () => {
  const { url } = await sandboxClient();
  const post = (path, body, origin = new URL(url).origin) =>
    fetch(url + path, { method: "POST", headers: { origin }, body: new URLSearchParams(body) });
  for (const [send, status, message] of [
    [() => fetch(`${url}99`), 404, "There is no such thing"],
    [() => fetch(`${url}no/such/page`), 404, "There is no such thing"],
    [() => post("99/close"), 404, "There is no such thing"],
    [() => post("issues", { title: " " }), 422, "Write a title first."],
    [() => post("push", { branch: "nowhere" }), 422, "Your repository has no branch"],
    [() => post("issues", {}, "null"), 403, "Only the sandbox"],
    [() => post("issues", { body: "x".repeat(1_000_000) }), 413, "That is too long"],
  ]) {
    const response = await send();
    const page = await response.text();
    expect(response.status, message).toBe(status);
    expect(response.headers.get("content-security-policy")).toContain("default-src 'self'");
    expect(page).toContain(`<p role="alert">${message}`);
    expect(page).toContain(`<a href="${url}">`);
  }
});

test("a refusal hands back what was typed", async () => {
  const { post } = await sandboxClient();
  const { page } = await post("issues", { title: "x".repeat(257), body: "An hour's <work>" });
  expect(page).toContain("title is too long");
  expect(page).toContain("x".repeat(257));
  expect(page).toContain("An hour&#39;s &lt;work&gt;");
});

test("markup stays text wherever a person can put it", async () => {
  const { read, post, commit } = await sandboxClient();
  await post("issues", { title: MARKUP, body: MARKUP });
  await post("1/label", { label: MARKUP });
  await post("1/comment", { body: MARKUP });
  await commit('"><img', { "<img src=x>": MARKUP });
  await post("push", { branch: '"><img', body: MARKUP });
  await post("2/review", { body: MARKUP });
  const refusal = await post("push", { branch: MARKUP, body: MARKUP });
  for (const page of [await read(), await read("1"), await read("2"), refusal.page]) {
    expect(page).toContain("&lt;img src=x&gt;");
    expect(page).not.toContain("<img");
  }
});

test("the page says what it is, what to try first, and what Comment and Review do", async () => {
  const { read, post, commit } = await sandboxClient();
  expect(await read()).toMatch(/stand-in for GitHub.*What to try first.*Open an issue/s);
  await post("issues", { title: "Something" });
  await commit("work", { "README.md": "Changed\n" });
  await post("push", { branch: "work" });
  expect(await read("1")).toMatch(/>Comment<.*Answers the bot's questions/s);
  expect(await read("1")).not.toContain(">Review<");
  expect(await read("2")).toMatch(/>Comment<.*acts only on commands.*>Review<.*redrafts/s);
});
