import type { ZodType } from "zod";
import { readMapping } from "../config/yaml.ts";
import { type Reading, unreadable } from "../core/problem.ts";
import { normalize } from "../thread/markdown.ts";

const FRONT_MATTER = /^\s*---(.*)\n([\s\S]*?)^---[ \t]*$([\s\S]*)/m;

/** Reads YAML front matter and the text below it. No other language is read, since some readers run `---js`. */
export function readFrontMatter<T>(text: string, schema: ZodType<T>): Reading<T & { body: string }> {
  const match = FRONT_MATTER.exec(normalize(text));
  if (match?.index !== 0) return unreadable("must open with YAML front matter between two `---` lines", 1);
  const [, language = "", yaml = "", body = ""] = match;
  if (!/^(?:ya?ml)?$/.test(language.trim()))
    return unreadable(`front matter must be YAML, not "${language.trim()}"`, 1);

  const { value: mapping, problems } = readMapping(`\n${yaml}`);
  if (!mapping) return { value: undefined, problems };
  const result = schema.safeParse(mapping.data);
  if (!result.success) {
    const problems = result.error.issues.map(({ path, message }) => ({
      message: `${path.join(".")}: ${message}`,
      line: mapping.lineOf(path.map(String)),
    }));
    return { value: undefined, problems };
  }
  if (body.trim() === "") return unreadable("has no text below its front matter");
  return {
    value: {
      ...result.data,
      body: body
        .trim()
        .split("\n")
        .map((line) => line.trimEnd())
        .join("\n"),
    },
    problems: [],
  };
}
