// Facts as JSON, so that a decision can be tested with no GitHub. `node test/reconcile/record.js` writes them anew.
import { readFileSync } from "node:fs";

export const FOLDER = new URL("../fixtures/facts/", import.meta.url);

/** Each repository is stored whole, and once. */
export async function textOf(facts) {
  const repos = new Map();
  const collect = (_, value) =>
    value?.paths && value.read ? void repos.set(value, {}) : value instanceof Map ? [...value] : value;
  JSON.stringify(facts, collect);
  const commits = [];
  for (const repo of repos.keys()) {
    const files = {};
    for (const path of await repo.paths()) files[path] = await repo.read(path);
    const known = commits.findIndex((other) => JSON.stringify(other) === JSON.stringify(files));
    repos.set(repo, known >= 0 ? known : commits.push(files) - 1);
  }
  const plain = (_, value) =>
    repos.has(value)
      ? { $repo: repos.get(value) }
      : value instanceof Map
        ? { $map: [...value] }
        : value instanceof Set
          ? { $set: [...value] }
          : value;
  return `${JSON.stringify({ facts, commits }, plain, 1)}\n`;
}

export function recorded(name) {
  const text = readFileSync(new URL(`${name}.json`, FOLDER), "utf8");
  const { commits } = JSON.parse(text);
  const repoOf = (files) => ({ paths: async () => Object.keys(files), read: async (path) => files[path] });
  return JSON.parse(text, (_, value) =>
    value?.$map
      ? new Map(value.$map)
      : value?.$set
        ? new Set(value.$set)
        : value?.$repo >= 0
          ? repoOf(commits[value.$repo])
          : value,
  ).facts;
}
