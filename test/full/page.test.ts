import { expect, test } from "vitest";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { git } from "../../src/sandbox/git.ts";
import { project } from "../support/project.ts";
import { sandboxPage } from "../support/sandbox-page.ts";
import { openBrowser, photograph } from "./browser.ts";

const TITLE = 'Orders export <img src=x onerror="window.wasRun = true">';
const BODY = "The export is a pain to open. Can we sort that out?\n\n<script>window.wasRun = true</script>";
const REPLY = `1. Accounting can open the orders export in a spreadsheet without mending rows by hand.
2. These:
   - \`exportOrders\` puts a customer name that holds a comma in double quotes.
   - \`exportOrders([])\` returns only the header line.
   - Nice to have: totals have two decimals, so 5 is written as 5.00.
3a`;

test("a person goes from an issue to a green verdict on the sandbox page", { timeout: 300_000 }, async () => {
  const { root, write } = await project(await sampleFiles("shop"));
  const url = await sandboxPage(root);
  const page = await openBrowser();
  page.setDefaultTimeout(90_000);
  const strays = [];
  page.on("request", (request) => request.url().startsWith(url) || strays.push(request.url()));

  const see = async (text, picture) => {
    await page.getByText(text).filter({ visible: true }).first().waitFor();
    await page.getByText("Idle").waitFor();
    if (picture) await photograph(page, picture);
  };
  const send = async (button, text = "") => {
    await page.getByLabel("Reply").fill(text);
    await page.getByRole("button", { name: button }).click();
  };
  const push = async (commit, body) => {
    write(await sampleFiles(commit));
    for (const args of [
      ["checkout", "--quiet", "-B", "quoting"],
      ["add", "."],
      ["commit", "--quiet", "-m", commit],
    ])
      await git(root, args);
    await page.goto(url);
    await page.getByLabel("Pull request text").fill(body);
    await page.getByLabel("Branch").selectOption("quoting");
    await page.getByRole("button", { name: "Push" }).click();
  };

  await page.goto(url);
  await see("What to try first", "home");
  await page.getByLabel("Title").fill(TITLE);
  await page.getByLabel("Description").fill(BODY);
  await page.getByRole("button", { name: "Open an issue" }).click();
  await see("questions", "interview");
  expect(await page.locator("body").innerText()).toMatch(/<img src=x onerror.*<script>window\.wasRun/s);
  expect([await page.evaluate("window.wasRun"), await page.locator("body img, body script").count()]).toEqual([
    undefined,
    0,
  ]);

  await send("Comment", REPLY);
  await see("The spec is ready for review");
  await page.getByRole("link", { name: "#2" }).click();
  await send("Review", "AC-3: `exportOrders` writes a total of 5 as 5.00.");
  await see("Redrafted");
  await page.locator("summary", { hasText: "contract.md" }).click();
  await see("throughline/contract: success", "spec");
  await send("Merge");
  await see("merged pull request");
  await page.goto(`${url}1`);
  await page.locator("code.language-mermaid svg").waitFor();
  await see("0 of 2 tasks done", "goal");

  await push("push-1", "Closes #3");
  await see("also passes without this change");
  const folded = page.getByText("A new criterion is proved by");
  expect(await folded.isVisible()).toBe(false);
  await page.getByText("Score 0.50").click();
  await see("throughline/contract: failure", "verdict");
  expect(await folded.isVisible()).toBe(true);
  await push("push-2", "");
  await see("throughline/contract: success");
  expect(strays).toEqual([]);
});
