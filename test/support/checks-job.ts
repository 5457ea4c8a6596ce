import { runChecks } from "../../src/hosts/demo/local-github.ts";
import { git } from "../../src/sandbox/git.ts";
import { askedOfTheChecks } from "../../src/spec/challenges.ts";

const runs = new Map();

/** The checks workflow. The same code under the same criteria really runs once in a test file, and then lends its evidence. */
export async function checksJobOnce(event) {
  const { checkout, head, body, repo } = event;
  if (head.branch.startsWith("throughline/")) return runChecks(event, "throughline-checks.yml");
  const trees = await Promise.all(["HEAD", "HEAD^"].map((commit) => git(checkout, ["ls-tree", commit])));
  const contracts = await git(checkout, ["grep", "-h", "AC-", "HEAD^", "--", "specs"]).catch(() => "");
  const issues = repo.issues.filter(({ pull }) => !pull);
  const offers = issues
    .flatMap(({ comments }) => comments.map((comment) => comment.body))
    .filter((text) => text.includes(":quick-"));
  const key = JSON.stringify([
    trees.map((tree) => tree.replace(/.*\tspecs$/m, "")),
    contracts,
    body,
    issues.map((issue) => issue.body),
    offers,
    askedOfTheChecks(
      repo.issues.findLast(({ pull }) => pull?.head.sha === head.sha)?.comments.map((one) => one.body) ?? [],
    ),
  ]).replaceAll(repo.hub.url, "");
  if (!runs.has(key)) runs.set(key, runChecks(event, "throughline-checks.yml"));
  const text = (await runs.get(key))["throughline-evidence"]?.["evidence.json"];
  if (text === undefined) return {};
  const evidence = JSON.parse(text);
  const commits = { head: head.sha, before: await git(checkout, ["rev-parse", "HEAD^"]) };
  return { "throughline-evidence": { "evidence.json": JSON.stringify({ ...evidence, commits }) } };
}
