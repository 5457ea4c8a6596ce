import type { Heading, ListItem, RootContent } from "mdast";
import { type Problem, type Reading, unreadable } from "../core/problem.ts";
import type { Markdown } from "../core/wanted.ts";
import { lineOf, normalize, oneLine, parseMarkdown, textOf } from "../thread/markdown.ts";
import { blocks, list, md, type Part } from "../thread/safe-text.ts";

export type FileKind = "spec" | "plan" | "contract";

/** A heading and all that stands under it, deeper headings included. */
export type Section = { readonly title: string; readonly line?: number; readonly nodes: readonly RootContent[] };

export type Field = { readonly value: string; readonly line?: number };

const FORMAT = 1;
/** Several times a plan of 50 tasks. A megabyte of dense Markdown takes over a gigabyte to parse. */
const MAX_CHARACTERS = 200_000;
const MARKER = /<!-- throughline (spec|plan|contract), format (\d+)/;

export function marker(kind: FileKind): Markdown {
  const advice = kind === "contract" ? ". Made from spec.md and plan.md: edit those." : "";
  return { markdown: `<!-- throughline ${kind}, format ${FORMAT}${advice} -->` };
}

export function markedKind(text: string): string | undefined {
  return MARKER.exec(text)?.[1];
}

export function listSection(title: string, items: readonly Part[]): Part {
  return items.length > 0 && blocks(md`## ${title}`, list(items));
}

/** Why a text cannot be read at all. */
export function obstacleIn(text: string): Problem | undefined {
  if (text.length > MAX_CHARACTERS)
    return { message: `is over the limit of ${MAX_CHARACTERS.toLocaleString("en")} characters` };
  const source = normalize(text);
  const format = Number(MARKER.exec(source)?.[2] ?? FORMAT);
  if (format > FORMAT) return { message: `format ${format} needs a newer Throughline` };
  const conflict = source.split("\n").findIndex((line) => line.startsWith("<<<<<<< "));
  return conflict < 0 ? undefined : { message: "an unresolved merge conflict", line: conflict + 1 };
}

/** Reads a file through `read`, which reports what is wrong to `problems`. Any problem leaves no value. */
export function readOutline<T>(text: string, read: (file: Section, problems: Problem[]) => T): Reading<T> {
  const obstacle = obstacleIn(text);
  if (obstacle) return unreadable(obstacle.message, obstacle.line);
  const { root } = parseMarkdown(text);
  // A title is somebody's words, and may well begin with the name of a section.
  const heading = root.children.find((node) => node.type === "heading" && node.depth === 1);
  const problems: Problem[] = [];
  const value = read(
    { title: heading ? oneLine(textOf(heading)) : "", nodes: root.children.filter((node) => node !== heading) },
    problems,
  );
  return { value: problems.length === 0 ? value : undefined, problems };
}

export function sectionsOf(parent: Section, matches: (title: string) => boolean): Section[] {
  const sections: Section[] = [];
  let open: { heading: Heading; nodes: RootContent[] } | undefined;
  for (const node of parent.nodes) {
    const title = node.type === "heading" ? oneLine(textOf(node)) : "";
    if (node.type === "heading" && open && node.depth <= open.heading.depth) open = undefined;
    if (open) {
      open.nodes.push(node);
    } else if (node.type === "heading" && matches(title)) {
      open = { heading: node, nodes: [] };
      sections.push({ title, line: lineOf(node), nodes: open.nodes });
    }
  }
  return sections;
}

/** Everything under the headings that begin with this name, whatever their case or depth. */
export function sectionNamed(file: Section, name: string): Section {
  // A further word can turn "Must" into its opposite.
  const heading = new RegExp(`^\\P{L}*${name}(?!${name === "Must" ? " ?" : ""}\\p{sc=Latin})`, "iu");
  const found = sectionsOf(file, (title) => heading.test(title));
  return { title: name, line: found[0]?.line, nodes: found.flatMap((section) => section.nodes) };
}

export function itemsOf({ nodes }: Section): ListItem[] {
  return nodes.flatMap((node) => (node.type === "list" ? node.children : []));
}

/** A section's items, and its paragraphs for those who leave the bullet out. */
export function entriesOf({ nodes }: Section): string[] {
  return nodes
    .flatMap((node): RootContent[] => (node.type === "list" ? node.children : node.type === "heading" ? [] : [node]))
    .map((node) => oneLine(textOf(node)))
    .filter((text) => text !== "");
}

/** The first item that reads `Name: value`. */
export function fieldOf(section: Section, name: string): Field | undefined {
  for (const item of itemsOf(section)) {
    const [label = "", ...rest] = oneLine(textOf(item)).split(":");
    if (rest.length > 0 && label.trim().toLowerCase() === name.toLowerCase()) {
      return { value: rest.join(":").trim(), line: lineOf(item) };
    }
  }
  return undefined;
}

export function wholeNumberField(section: Section, name: string, problems: Problem[]): number {
  const field = fieldOf(section, name);
  const digits = /^`?#?(\d+)`?$/.exec(field?.value ?? "")?.[1];
  if (digits === undefined) problems.push({ message: `needs a line such as \`- ${name}: 1\``, line: field?.line });
  return Number(digits);
}

export function choiceField<T extends string>(
  section: Section,
  name: string,
  choices: readonly [T, ...T[]],
  problems: Problem[],
): T {
  const field = fieldOf(section, name);
  const choice = choices.find((candidate) => candidate === field?.value.toLowerCase());
  if (field && !choice) problems.push({ message: `${name} must be ${choices.join(" or ")}`, line: field.line });
  return choice ?? choices[0];
}

export function requiredText(file: Section, name: string, problems: Problem[]): string {
  const section = sectionNamed(file, name);
  const text = entriesOf(section).join(" ");
  if (text === "") problems.push({ message: `needs text under a \`## ${name}\` heading`, line: section.line });
  return text;
}
