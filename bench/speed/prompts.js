import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { globSync } from "tinyglobby";
import { z } from "zod";
import { SENSIBLE, scriptedModel } from "../../test/support/scripted-model.js";
import { row } from "./measures.js";
import { VAGUE_ISSUE, withShop } from "./shop.js";

const ROOT = fileURLToPath(new URL("../../", import.meta.url));
const BUG = {
  title: "An empty export has no header",
  body: "`exportOrders([])` returns an empty text, and the import of that file fails. It should return the header line.",
};

/** Its explorer takes all three rounds, and reads whatever is listed first. */
function thoroughModel() {
  const model = scriptedModel({
    explorer: ({ outline }) => ({
      read: ["exportOrders", ...Object.keys(outline).slice(0, 6)],
      usesOf: ["exportOrders", "readFile"],
      search: [],
      wantsAnotherRound: true,
    }),
    interviewer: (input) => SENSIBLE.interviewer(input.title === BUG.title ? { ...input, answers: ["clear"] } : input),
    "product-manager"(input) {
      const spec = SENSIBLE["product-manager"](input);
      return { ...spec, criteria: spec.criteria.map((criterion) => ({ ...criterion, source: 0 })) };
    },
  });
  const sizes = [];
  const provider = (request) => {
    const { instructions, prompt, schema } = request;
    sizes.push(instructions.length + prompt.length + JSON.stringify(z.toJSONSchema(schema)).length);
    return model(request);
  };
  return { provider, sizes };
}

/** What a model is sent, with skills and schemas. This project's own source is put beside the shop's, so that there is much to read. */
export function prompts() {
  const { provider, sizes } = thoroughModel();
  return withShop(provider, async ({ repo, maintainer, costOf }) => {
    const bulk = globSync(["src/**/*.ts", "README.md"], { cwd: ROOT });
    await maintainer.push("main", {
      ...Object.fromEntries(bulk.map((path) => [path, readFileSync(ROOT + path, "utf8")])),
      ".github/throughline.yml": "shortPathUpTo: 0\n",
    });
    const rowsOf = (what, characters) => {
      const sent = sizes.splice(0);
      const total = sent.reduce((sum, size) => sum + size, 0);
      return [row(`${what}: characters`, total, characters), row(`${what}: calls`, sent.length)];
    };

    await costOf(() => maintainer.openIssue(BUG, ["throughline"]));
    const bug = rowsOf("Planning a small bug", 84_000);
    await costOf(() => maintainer.openIssue(VAGUE_ISSUE, ["throughline"]));
    const goal = repo.issues.findLast(({ pull }) => !pull).number;
    await costOf(() => maintainer.comment(goal, "1a"));
    const feature = rowsOf("Planning a feature", 116_500);
    if (repo.issues.filter(({ pull }) => pull).length !== 2) throw new Error("The specs were not both proposed.");
    return [...bug, ...feature];
  });
}
