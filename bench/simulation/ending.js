import { listTree, readFile } from "../../dist/sandbox/git.js";
import { readRecord } from "../../dist/thread/record.js";
import { checksOn } from "./stage.js";

/** All that people can see once a journey is over, without what may rightly differ: ids, commits, addresses and spend. */
export async function endingOf(repo) {
  const { hub } = repo;
  const items = repo.issues.filter(({ stateReason }) => stateReason !== "duplicate");
  const nameOf = (number) => `«${repo.issues[number - 1]?.title}»`;
  const steady = (text) =>
    text
      .replaceAll(hub.url, "")
      .replace(/\d{10}|`[0-9a-f]{7,24}`|[\d,]+ tokens/g, "…")
      .replace(/(?:#|· issue )(\d+)\b/g, (_, number) => nameOf(number));

  const postOf = ({ body }) => {
    const { record, text } = readRecord(body);
    // A reply tells how things stood at the time, and a notice that is over says only that.
    if (record.key.startsWith("reply-")) return "a reply";
    return record.key === "notice" && text.includes("is working again") ? [] : steady(`${record.key}: ${text}`);
  };
  const itemOf = ({ title, body, stateReason, closedAt, labels, parent, blockedBy, comments, pull }) => ({
    title,
    body: steady(readRecord(body ?? "")?.text ?? body ?? ""),
    state: pull?.merge ? "merged" : closedAt ? stateReason : "open",
    labels: labels.toSorted(),
    parent: parent?.title,
    blockedBy: blockedBy.map((blocker) => blocker.title),
    posts: comments
      .filter(({ user }) => user.type === "Bot")
      .flatMap(postOf)
      .sort(),
    reactions: comments
      .filter(({ user }) => user.type !== "Bot")
      .map(({ body, reactions }) => [body, ...reactions.map(({ content }) => content)]),
    check: pull && checksOn(repo).findLast(({ sha }) => sha === pull.head.sha)?.state,
  });

  const files = {};
  for (const { path, type } of await listTree(repo, "main", true)) {
    if (type === "blob" && path.startsWith("specs/")) files[path] = steady(await readFile(repo, "main", path));
  }
  return { items: items.map(itemOf), files };
}
