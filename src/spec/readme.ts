import type { Repo } from "../core/repo.ts";
import { clip } from "../thread/markdown.ts";
import { visibleText } from "../thread/own-words.ts";

const MAX_README = 6_000;

export async function readmeOf(repo: Repo): Promise<string> {
  const path = (await repo.paths()).find((candidate) => /^readme(?:\.\w+)?$/i.test(candidate));
  return visibleText(clip((path && (await repo.read(path))) ?? "", MAX_README));
}
