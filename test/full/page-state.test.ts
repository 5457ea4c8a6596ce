import { expect, test } from "vitest";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { sandboxClient } from "../support/sandbox-page.ts";
import { TWO_TASK_ISSUE } from "../support/world.ts";
import { openBrowser, photograph } from "./browser.ts";

const LONG = Array.from({ length: 40 }, (_, index) => `Paragraph ${index}`).join("\n\n");
const PATIENCE = { timeout: 30_000 };

/** A browser on issue 1, whose spec is pull request 2. `post` acts from outside it, as another tab would. */
async function start() {
  const client = await sandboxClient(await sampleFiles("shop"));
  await client.post("issues", TWO_TASK_ISSUE);
  const page = await openBrowser();
  await page.goto(`${client.url}1`);
  return {
    ...client,
    page,
    reply: page.getByLabel("Reply"),
    press: (name) => page.getByRole("button", { name }).click(),
    unfold: (text) => page.locator("summary", { hasText: text }).click(),
    see: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
  };
}

const topOf = async (locator) => Math.round((await locator.boundingBox()).y);

test("each text box keeps its own draft over a reload, until it is posted", async () => {
  const { url, page, reply, press, unfold, see } = await start();
  const boxes = [reply, page.getByLabel("Title"), page.getByLabel("Description"), page.getByLabel("New label")];
  const values = () => Promise.all(boxes.map((box) => box.inputValue()));
  await unfold("Edit title");
  for (const [index, box] of boxes.entries()) await box.fill(`Draft ${index}`);
  await page.goto(`${url}2`);
  expect((await values()).join()).not.toContain("Draft ");
  await page.goto(`${url}1`);
  await page.reload();
  expect(await values()).toEqual(["Draft 0", "Draft 1", "Draft 2", "Draft 3"]);

  await press("Comment");
  await see("Draft 0");
  await press("Discard");
  const left = ["", TWO_TASK_ISSUE.title, TWO_TASK_ISSUE.body, "Draft 3"];
  await expect.poll(values).toEqual(left);
  await page.reload();
  expect(await values()).toEqual(left);
});

test("news arrives while one types, and the focus, selection, draft and place stay", async () => {
  const { page, post, reply, see } = await start();
  await post("1/comment", { body: LONG });
  await see("Paragraph 39");
  await reply.click();
  await page.keyboard.type("one wrong three");
  await reply.evaluate((box) => box.setSelectionRange(4, 9, "backward"));
  const top = await topOf(reply);

  await post("1/comment", { body: `${LONG}\n\nThe news` });
  await post("1/edit", { title: "Renamed" });
  await see("Renamed");
  await see("The news");
  const state = (box) => [box === document.activeElement, box.selectionStart, box.selectionEnd, box.selectionDirection];
  expect(await reply.evaluate(state)).toEqual([true, 4, 9, "backward"]);
  expect(Math.abs((await topOf(reply)) - top)).toBeLessThan(2);
  expect(await page.getByLabel("Title").inputValue()).toBe("Renamed");
  await page.keyboard.type("two");
  expect(await reply.inputValue()).toBe("one two three");
});

test("a page that comes from the back/forward cache is fresh, and its posted draft is gone", async () => {
  const { url, page, press, see } = await start();
  await page.goto(url);
  await page.evaluate(() => {
    addEventListener("pageshow", ({ persisted }) => Object.assign(window, { isFromCache: persisted }));
  });
  await page.getByLabel("Title").fill("A second issue");
  await page.getByLabel("Pull request text").fill("Not posted");
  await press("Open an issue");
  await see("opened this");

  // Playwright loses track of a page that comes from the cache, so it is asked through the browser's own protocol.
  const session = await page.context().newCDPSession(page);
  const ask = async (expression) => (await session.send("Runtime.evaluate", { expression })).result.value;
  await ask("history.back()");
  await expect.poll(() => ask("window.isFromCache"), PATIENCE).toBe(true);
  await expect.poll(() => ask("document.body.innerText"), PATIENCE).toContain("#3 A second issue");
  expect(await ask("document.querySelector('[name=title]').value")).toBe("");
  expect(await ask("document.querySelector('#push [name=body]').value")).toBe("Not posted");
});

test("a new branch is listed on return to the window, and the chosen one stays chosen", async () => {
  const { url, page, commit } = await start();
  await commit("chosen", { "a.txt": "" });
  await page.goto(url);
  await page.getByLabel("Branch").selectOption("main");
  await commit("added", { "b.txt": "" });
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await page.getByRole("option", { name: "added" }).waitFor({ state: "attached" });
  expect(await page.getByLabel("Branch").inputValue()).toBe("main");
});

test("a sandbox that does not answer is said to have stopped, and the draft stays", async () => {
  const { page, reply, press, see } = await start();
  await reply.fill("Unsent");
  await page.context().setOffline(true);
  await press("Comment");
  await expect.poll(() => page.getByText("The sandbox has stopped.").count(), PATIENCE).toBe(2);
  await page.context().setOffline(false);
  await see("Idle");
  expect(await reply.inputValue()).toBe("Unsent");
});

test("open files, folds and the scroll place outlast updates and reloads", async () => {
  const { url, page, post, unfold, see } = await start();
  const fold = (name) => `<details><summary>${name}</summary>\n\n${LONG}\n\n</details>`;
  await post("2/comment", { body: `${fold("Left shut")}\n\n${fold("Opened")}` });
  await post("2/comment", { body: `Reading here\n\n${LONG}` });
  await page.goto(`${url}2`);
  await unfold("/plan.md");
  await unfold("Opened");
  const line = page.getByText("Reading here");
  await line.evaluate((element) => scrollBy(0, element.getBoundingClientRect().top - 60));
  const expectAsLeft = async () => {
    const open = await page.locator("details[open] > summary").allTextContents();
    expect(open).toEqual([expect.stringContaining("/plan.md"), "Opened"]);
    await expect.poll(async () => Math.abs((await topOf(line)) - 60)).toBeLessThan(2);
  };

  await post("2/edit", { title: "Grown above", body: LONG });
  await see("Grown above");
  await expectAsLeft();
  await page.reload();
  await expectAsLeft();

  await page.route("**/version", (route) => route.abort());
  await post("2/edit", { title: "Grown unseen", body: `${LONG}\n\n${LONG}` });
  await page.reload();
  await see("Grown unseen");
  await expectAsLeft();
});

test("a graph stays drawn through an update, and the place below it through a reload", async () => {
  const { page, post, see } = await start();
  await post("2/merge");
  const graph = page.locator("code.language-mermaid svg");
  await graph.waitFor();
  await post("1/comment", { body: `Reading here\n\n${LONG}` });
  await see("Reading here");
  expect(await graph.count()).toBe(1);

  const line = page.getByText("Reading here");
  await line.evaluate((element) => scrollBy(0, element.getBoundingClientRect().top - 60));
  await page.reload();
  await graph.waitFor();
  await expect.poll(async () => Math.abs((await topOf(line)) - 60)).toBeLessThan(2);
});

test("a refusal is shown beside its form, and all that was typed stays", async () => {
  const { page, post, reply, press, unfold, see } = await start();
  await unfold("Edit title");
  await page.getByLabel("Title").fill("x".repeat(257));
  await page.getByLabel("Description").fill("An hour's work");
  await press("Save");
  await see("title is too long");
  await post("1/comment", { body: "The news" });
  await see("The news");
  expect(await page.locator("#edit").getByRole("alert").innerText()).toContain("title is too long");
  await photograph(page, "refusal");

  await reply.fill("é".repeat(200_000));
  await press("Comment");
  await see("too long to send");
  expect((await reply.inputValue()).length).toBe(200_000);

  await page.getByLabel("Title").fill("Shorter");
  await press("Save");
  await page.getByRole("heading", { name: "Shorter" }).waitFor();
  expect(await page.locator("#description .prose").innerText()).toBe("An hour's work");
});

test("a spec is edited in place, and a draft cannot overwrite a change made since it began", async () => {
  const { url, page, post, press, unfold, see } = await start();
  await page.goto(`${url}2`);
  await unfold("/spec.md");
  await unfold("Edit spec.md");
  const text = page.getByLabel("Text of spec.md");
  const reword = async () => text.fill((await text.inputValue()).replaceAll("only the header line", "just a header"));
  await reword();
  await post("2/review", { body: "AC-3: `exportOrders` writes a total of 7 as 7.00." });
  await see("Redrafted");
  await page.reload();
  await press("Commit");
  await see("has changed since you began");
  expect(await text.inputValue()).toContain("just a header");
  await photograph(page, "editor");

  await press("Discard");
  await expect.poll(() => text.inputValue()).toContain("7.00");
  await unfold("Edit spec.md");
  await reword();
  await press("Commit");
  await unfold("/contract.md");
  const contract = page.locator(".file", { has: page.locator("summary", { hasText: "/contract.md" }) });
  await expect.poll(() => contract.innerText(), PATIENCE).toMatch(/just a header.*7\.00/s);
});

test("labels, closing, reactions and checklists work and show in place", async () => {
  const { page, reply, press, see } = await start();
  await page.getByLabel("New label").fill("needs design");
  await press("Add label");
  await press("Remove the label needs design");
  await page.getByText("needs design").waitFor({ state: "detached" });
  await press("Close this issue");
  await press("Reopen this issue");
  await see("open issue");
  await reply.fill("/tl stop\n\n- [x] Done\n- [ ] To do");
  await press("Comment");
  await see("👍");
  await photograph(page, "checklist");

  const boxes = await page.getByRole("checkbox").all();
  expect(await Promise.all(boxes.map((box) => box.isChecked()))).toEqual([true, false]);
  const item = page.locator("li", { hasText: "To do" });
  expect(await item.evaluate((element) => getComputedStyle(element).listStyleType)).toBe("none");
  expect((await item.boundingBox()).height).toBeLessThan(30);
});

test("a conflict appears by itself, and the branch is pushed again from its pull request", async () => {
  const { url, page, post, commit, press, unfold, see } = await start();
  for (const branch of ["one", "two"]) {
    await commit(branch, { "NOTES.md": `${branch}\n` });
    await post("push", { branch });
  }
  await page.goto(`${url}4`);
  await post("3/merge");
  await see("This branch conflicts with main");
  expect(await page.getByRole("button", { name: "Merge" }).isDisabled()).toBe(true);
  await unfold("NOTES.md");
  await photograph(page, "conflict");

  await commit("two", { "NOTES.md": "one\ntwo\n" }, "one");
  await press("Push two again");
  await press("Merge");
  await see("merged pull request");
});
