import { expect, test } from "vitest";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { sandboxClient } from "../support/sandbox-page.ts";
import { ONE_TASK_ISSUE } from "../support/world.ts";

const SHOP = { ...(await sampleFiles("shop")), ".github/throughline.yml": "shortPathUpTo: 0\n" };
const refusal = (message) => ({ status: 422, page: expect.stringContaining(message) });

/** The fields of the form that edits a file, as a browser would send them. */
function editorOf(page, name) {
  const form = new RegExp(
    `name="path" value="([^"]*/${name})".*?value="(\\w+)".*?name="text">\\n(.*?)</textarea>`,
    "s",
  );
  const [, path, blob, escaped] = form.exec(page);
  const entities = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'" };
  return { path, blob, text: escaped.replace(/&(#?\w+);/g, (_, entity) => entities[entity]) };
}

test("an edit of a vague issue gets it a spec", async () => {
  const { read, post } = await sandboxClient(SHOP);
  await post("issues", { title: "Export", body: "It is bad." });
  expect(await read()).not.toContain("pull request</span>");
  expect(await post("1/edit", { title: "", body: "Kept" })).toEqual(refusal("Write a title first."));

  await post("1/edit", ONE_TASK_ISSUE);
  expect(await read("1")).toContain(`<h1>${ONE_TASK_ISSUE.title}`);
  expect(await read("1")).toContain("The spec is ready for review");
});

test("an edit of the spec is the person's commit, and the contract follows", async () => {
  const { read, post } = await sandboxClient(SHOP);
  await post("issues", ONE_TASK_ISSUE);
  const spec = editorOf(await read("2"), "spec.md");
  const text = spec.text.replaceAll("only the header line", "nothing but the header");
  expect(await post("2/commit", spec)).toEqual(refusal("You have changed nothing"));
  for (const path of ["package.json", spec.path.replace("spec.md", "contract.md")])
    expect(await post("2/commit", { ...spec, path, text })).toEqual(refusal("cannot be edited"));

  await post("2/commit", { ...spec, text: text.replaceAll("\n", "\r\n") });
  const page = await read("2");
  expect(page).toMatch(/Edit spec\.md, by you.*Remake the contract.*by throughline/s);
  expect(/contract\.md<\/summary>.*id="commits"/s.exec(page)[0].split("plan.md</summary>")[0]).toContain(
    "nothing but the header",
  );
  expect(page).not.toContain("\r");

  const late = { ...spec, text: `${spec.text}\nLate.\n` };
  expect(await post("2/commit", late)).toEqual(refusal("has changed since you began"));
  await post("2/merge");
  expect(await post("2/commit", late)).toEqual(refusal("cannot be edited"));
  expect(await read("2")).not.toContain("Edit spec.md</summary>");
});

test("issues and pull requests close and reopen, as far as GitHub lets them", async () => {
  const { read, post, commit } = await sandboxClient();
  await post("issues", { title: "Something" });
  await commit("work", { "README.md": "Changed\n" });
  await post("push", { branch: "work" });
  for (const [item, kind] of [
    ["1", "issue"],
    ["2", "pull request"],
  ]) {
    await post(`${item}/close`);
    expect(await read(item)).toMatch(new RegExp(`>closed ${kind}<.*Reopen this ${kind}`, "s"));
    await post(`${item}/reopen`);
    expect(await read(item)).toMatch(new RegExp(`>open ${kind}<.*Close this ${kind}`, "s"));
  }

  await post("2/close");
  await commit("work", { "README.md": "Changed again\n" });
  await post("push", { branch: "work" });
  expect(await post("2/reopen")).toEqual(refusal("#3 is already open"));
  await post("3/merge");
  expect(await post("2/reopen")).toEqual(refusal("Its branch has changed"));
  expect(await post("3/reopen")).toEqual(refusal("A merged pull request cannot be reopened"));
});

test("a label pauses the bot until it is removed", async () => {
  const { read, post } = await sandboxClient(SHOP);
  await post("issues", { title: "Export", body: "It is bad." });
  expect(await post("1/label", { label: " " })).toEqual(refusal("Write a label first."));
  await post("1/label", { label: "throughline:paused" });
  await post("1/edit", ONE_TASK_ISSUE);
  expect(await read("1")).toContain("Remove the label throughline:paused");
  expect(await read("1")).not.toContain("The spec is ready");

  await post("1/unlabel", { label: "throughline:paused" });
  expect(await read("1")).not.toContain("Remove the label throughline:paused");
  expect(await read("1")).toContain("The spec is ready");
});

test("a command shows the bot's reaction", async () => {
  const { read, post } = await sandboxClient();
  await post("issues", { title: "Something" });
  await post("1/comment", { body: "/tl nonsense" });
  await post("1/comment", { body: "/tl stop" });
  expect(await read("1")).toMatch(/\/tl nonsense.*👀 The bot replied.*\/tl stop.*👍 The bot ran/s);
});

test("a merge conflict is shown with its files, until a push resolves it", async () => {
  const { read, post, commit } = await sandboxClient();
  await commit("one", { "README.md": "One\n" });
  await commit("two", { "README.md": "Two\n", "other.txt": "Fine\n" });
  await post("push", { branch: "one" });
  await post("push", { branch: "two" });
  expect(await read("2")).not.toContain("conflicts with");

  await post("1/merge");
  expect(await read("2")).toMatch(
    /conflicts with.*<ul><li><code>README\.md<\/code><\/li><\/ul>.*<button disabled>Merge/s,
  );
  expect(await post("2/merge")).toEqual(refusal("conflicts with main"));

  await commit("two", { "README.md": "One and two\n" }, "one");
  await post("push", { branch: "two" });
  expect(await read("2")).not.toContain("conflicts with");
  await post("2/merge");
  expect(await read("2")).toContain("merged pull request");
});
