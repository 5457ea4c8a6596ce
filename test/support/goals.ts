import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { globSync } from "tinyglobby";

/** A sample repository, an issue about it, its author's reply, and the answers that a model wrote to each step. */
export function sampleGoal(name) {
  const folder = fileURLToPath(new URL(`../fixtures/goals/${name}/`, import.meta.url));
  const read = (path) => readFileSync(folder + path, "utf8");
  const [title, ...body] = read("issue.md").split("\n");
  const own = globSync("**", { cwd: `${folder}repo` }).map((path) => [path, read(`repo/${path}`)]);
  return {
    files: { "build.js": null, "src/orders.js": null, "test/orders.test.js": null, ...Object.fromEntries(own) },
    issue: { title: title.slice("# ".length), body: body.join("\n") },
    reply: read("reply.md"),
    answers: `${folder}model-written-answers`,
  };
}
