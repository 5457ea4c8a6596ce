// Reports how well the ambiguity score tells underspecified issues from clear ones, beside length alone.
// Usage: node bench/ambiguity.js FOLDER [--provider NAME | --answers FOLDER]
// FOLDER holds issues.jsonl: on each line `text`, with the title first, and `underspecified` from 0 (clear) to 3.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { execaSync } from "execa";

const [folder, flag = "--provider", value = "rules"] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder that holds issues.jsonl.");
const issues = readFileSync(join(folder, "issues.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const isVague = issues.map(({ underspecified }) => underspecified >= 2);

/** The chance that a vague issue scores above a clear one, with a tie as a half. */
function auc(scores, labels = isVague) {
  const [vague, clear] = [true, false].map((label) => scores.filter((_, index) => labels[index] === label));
  const wins = vague.reduce(
    (sum, high) => sum + clear.reduce((inner, low) => inner + (Math.sign(high - low) + 1) / 2, 0),
    0,
  );
  return wins / (vague.length * clear.length);
}

function standardError(area) {
  const vague = isVague.filter(Boolean).length;
  const clear = isVague.length - vague;
  const [q1, q2] = [area / (2 - area), (2 * area ** 2) / (1 + area)];
  return Math.sqrt(
    (area * (1 - area) + (vague - 1) * (q1 - area ** 2) + (clear - 1) * (q2 - area ** 2)) / (vague * clear),
  );
}

// Each issue is scored as one in a project that has code, about which nothing else is known.
const cwd = mkdtempSync(join(tmpdir(), "throughline-bench-"));
try {
  execaSync("git", ["init", "--quiet"], { cwd });
  writeFileSync(join(cwd, "x.py"), "");
  writeFileSync(join(cwd, ".git/info/exclude"), "*.md\n");
  const files = issues.map((_, index) => `${index}.md`);
  for (const [index, file] of files.entries()) writeFileSync(join(cwd, file), issues[index].text);
  const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
  const { stdout } = execaSync(
    "node",
    [cli, "score", "--json", flag, flag === "--answers" ? resolve(value) : value, ...files],
    { cwd, stderr: "inherit" },
  );
  const rated = stdout.split("\n").map((line) => JSON.parse(line));

  console.log(
    `${issues.length} issues, ${isVague.filter(Boolean).length} of them labelled 2 or more; ${rated.filter(({ ready }) => ready).length} get no question.`,
  );
  for (const [name, scores] of [
    ["ambiguity", rated.map(({ ambiguity }) => ambiguity)],
    ["shortness alone", issues.map(({ text }) => -text.length)],
  ]) {
    console.log(`AUC of ${name}: ${auc(scores).toFixed(3)} ± ${standardError(auc(scores)).toFixed(3)}`);
  }
} finally {
  rmSync(cwd, { recursive: true });
}
