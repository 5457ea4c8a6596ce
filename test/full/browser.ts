import { execa } from "execa";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";

/** A tab with the back/forward cache on, as people have it. An error in the page's script fails the test. */
export async function openBrowser() {
  const browser = await chromium.launch({
    executablePath: (await execa("which", ["chromium"])).stdout,
    ignoreDefaultArgs: ["--disable-back-forward-cache"],
  });
  const errors = [];
  onTestFinished(async () => {
    await browser.close();
    expect(errors).toEqual([]);
  });
  const page = await browser.newPage();
  page.on("pageerror", (error) => errors.push(error));
  return page;
}

export async function photograph(page, name) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({
      path: `${process.env.SCREENSHOTS}/${name}.png`,
      fullPage: true,
      style: "nav { position: static }",
    });
}
