import matter from "gray-matter";
import type { ZodType } from "zod";
import { readMapping } from "../config/yaml.ts";
import { type Reading, unreadable } from "../core/problem.ts";
import { normalize } from "../thread/markdown.ts";

/** gray-matter only splits the file. Our own reader of YAML gives lines for its faults, and no other engine is ever run. */
const SPLIT_ONLY = { engines: { yaml: () => ({}), yml: () => ({}) } };

/** Reads YAML front matter and the text below it. */
export function readFrontMatter<T>(source: string, schema: ZodType<T>): Reading<T & { body: string }> {
  const text = normalize(source).trimStart();
  if (!matter.test(text) || !/\n---[ \t]*$/m.test(text))
    return unreadable("must open with YAML front matter between two `---` lines", 1);
  // It would run what follows `---js`.
  const { name: language } = matter.language(text);
  if (!/^(?:ya?ml)?$/.test(language)) return unreadable(`front matter must be YAML, not "${language}"`, 1);

  const { matter: yaml, content } = matter(text, SPLIT_ONLY);
  const { value: mapping, problems } = readMapping(yaml);
  if (!mapping) return { value: undefined, problems };
  const result = schema.safeParse(mapping.data);
  if (!result.success) {
    const problems = result.error.issues.map(({ path, message }) => ({
      message: `${path.join(".")}: ${message}`,
      line: mapping.lineOf(path.map(String)),
    }));
    return { value: undefined, problems };
  }
  const body = content
    .trim()
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n");
  return body === ""
    ? unreadable("has no text below its front matter")
    : { value: { ...result.data, body }, problems: [] };
}
