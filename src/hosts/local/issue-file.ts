import { readText } from "../../runner/read-text.ts";
import { normalize } from "../../thread/markdown.ts";

/** GitHub takes 65,536 characters, of up to four bytes each. */
const MAX_ISSUE_BYTES = 300_000;
const MAX_TITLE = 256;

/** The first line is the title, unless it is too long to be one. A single line is both title and body. */
export async function readIssueFile(path: string): Promise<{ title: string; body: string; url: string }> {
  const whole = normalize(await readText(path, MAX_ISSUE_BYTES)).trim();
  const [first = "", ...rest] = whole.split("\n");
  if (first.length > MAX_TITLE || first.startsWith("<!--")) return { title: "", body: whole, url: "" };
  const title = first.replace(/^#+\s*/, "").trim();
  return { title, body: rest.length > 0 ? rest.join("\n").replace(/^=+\n/, "") : title, url: "" };
}
