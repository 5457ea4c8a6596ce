import type { Issue, Repository, User } from "../../sandbox/state.ts";
import { readRecord } from "../../thread/record.ts";
import { renderMarkdown, type Terminal } from "../cli/terminal.ts";

/** Prints whatever has appeared or changed on a repository since it last looked. It knows nothing of the script. */
export function narrator(repo: Repository, terminal: Terminal): () => void {
  const seen = new Map<string, string>();
  const isNews = (key: string, value: string) => {
    const previous = seen.get(key);
    seen.set(key, value);
    return previous === value ? undefined : previous === undefined ? "new" : "changed";
  };
  const quote = (heading: string, body: string) => {
    const lines = renderMarkdown(textOf(body), { ...terminal, columns: terminal.columns - 2 }).split("\n");
    return [
      terminal.style("bold", heading),
      ...lines.map((line) => `${terminal.style("dim", "│")} ${line}`.trimEnd()),
    ].join("\n");
  };

  const newsOf = (issue: Issue): { at: string; text: string }[] => {
    const news: { at: string; text: string }[] = [];
    const where = `${issue.pull ? "pull request" : "issue"} #${issue.number}`;
    const tell = (at: string, key: string, value: string, text: (kind: "new" | "changed") => string) => {
      const kind = isNews(`${issue.id} ${key}`, value);
      if (kind) news.push({ at, text: text(kind) });
    };

    tell(issue.createdAt, "body", "", () =>
      quote(`${issue.user.login} opens ${where}: ${issue.title}`, issue.body ?? ""),
    );
    for (const { id, user, body, updatedAt } of issue.comments) {
      tell(updatedAt, String(id), textOf(body), (kind) =>
        quote(`${nameOf(user)} ${kind === "new" ? "comments on" : "updates its comment on"} ${where}`, body),
      );
    }
    const summary = summaryOf(issue, repo);
    tell("~", "summary", summary, () => terminal.style("dim", `#${issue.number}: ${summary}`));
    return news;
  };

  return () => {
    const news = repo.issues.flatMap(newsOf).sort((a, b) => (a.at < b.at ? -1 : a.at > b.at ? 1 : 0));
    for (const { at, text } of news) terminal.print(at === "~" ? text : `${text}\n`);
  };
}

function summaryOf({ pull, closedAt, parent, blockedBy, labels }: Issue, { checkRuns }: Repository): string {
  const check = checkRuns.findLast(({ sha }) => sha === pull?.head.sha);
  return [
    pull?.merge ? "merged" : closedAt ? "closed" : "open",
    parent && `sub-issue of #${parent.number}`,
    ...blockedBy.map(({ number }) => `blocked by #${number}`),
    ...labels,
    check && `check ${check.name}: ${check.conclusion ?? "pending"}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function textOf(body: string): string {
  return readRecord(body)?.text ?? body;
}

function nameOf(user: User | null): string {
  return user?.login ?? "ghost";
}
