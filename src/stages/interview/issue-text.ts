import { type Repo, readFiles } from "../../core/repo.ts";
import { proseOf } from "../../spec/sentences.ts";
import { normalize } from "../../thread/markdown.ts";
import { visibleText } from "../../thread/own-words.ts";

const TEMPLATE = /^(?:\.github\/|docs\/)?issue_template(?:\/[^/]+)?\.md$/i;
const MAX_TEMPLATES = 10;

/** The body without hidden text, unanswered form fields, or lines left over from the repository's templates. */
export async function authorsWords(body: string, repo: Repo): Promise<string> {
  const paths = (await repo.paths()).filter((path) => TEMPLATE.test(path)).slice(0, MAX_TEMPLATES);
  const templateLines = (await readFiles(repo, paths)).flatMap(({ text }) => normalize(text).split("\n"));
  const isStructure = (line: string) => /^(?:#|\*\*.*\*\*:?$|```|~~~)|^[^\p{L}\p{N}]*$/u.test(line);
  const leftovers = new Set([
    "_No response_",
    ...templateLines.map((line) => line.trim()).filter((line) => !isStructure(line)),
  ]);
  return visibleText(body)
    .split("\n")
    .filter((line) => !leftovers.has(line.trim()))
    .join("\n");
}

export function saysNothing(text: string): boolean {
  const { sentences, code } = proseOf(text);
  return code.length === 0 && !sentences.some((sentence) => /[\p{L}\p{N}]/u.test(sentence.text)) && !text.includes("|");
}
