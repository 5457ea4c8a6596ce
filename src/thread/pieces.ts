import type { Nodes, Root, RootContent } from "mdast";
import { maskLineEnds } from "./pathologies.ts";

const PIECE_LINES = 1_000;
const CONTAINERS = ["blockquote", "list", "footnoteDefinition"];

/**
 * The parser takes quadratic time in a text's quotes, list items and headings, and in the lines of one quote or item.
 * So a long text is parsed in pieces, each of which starts where a block does. A long list comes out as several.
 */
export function parseInPieces(source: string, parse: (text: string) => Root): Root {
  const lines = source.split(/(?<=\n)/);
  if (lines.length <= PIECE_LINES) return parse(source);
  const textOf = (from: number, to: number) => lines.slice(from, to).join("");

  /** Where a block that outgrows its piece ends. Its first line, put before each later piece, keeps it open. */
  const endOfBlock = (start: number) => {
    for (let from = start + PIECE_LINES; from < lines.length; from += PIECE_LINES) {
      const [, next] = blocksOf(parse(lines[start] + textOf(from, from + PIECE_LINES)));
      if (next) return from + linesBefore(next) - 1;
    }
    return lines.length;
  };

  const children: RootContent[] = [];
  for (let from = 0, offset = 0; from < lines.length; ) {
    const limit = from + PIECE_LINES;
    let piece = parse(textOf(from, limit));
    const last = limit < lines.length ? blocksOf(piece).at(-1) : undefined;
    let to = last ? from + linesBefore(last) : limit;
    if (to === from) {
      to = endOfBlock(from);
      const isContainer = CONTAINERS.includes(piece.children[0]?.type ?? "");
      piece = parse(textOf(from, limit) + (isContainer ? maskLineEnds(textOf(limit, to)) : textOf(limit, to)));
    } else if (last) {
      piece = parse(textOf(from, to));
    }
    shift(piece, from, offset);
    children.push(...piece.children);
    offset += textOf(from, to).length;
    from = to;
  }
  return { type: "root", children };
}

function blocksOf({ children }: Root): RootContent[] {
  return children.flatMap((node): RootContent[] => (node.type === "list" ? node.children : [node]));
}

function linesBefore({ position }: Nodes): number {
  return (position?.start.line ?? 1) - 1;
}

function shift(node: Nodes, lines: number, characters: number): void {
  const moved = ({ line, column, offset = 0 }: NonNullable<Nodes["position"]>["start"]) => ({
    line: line + lines,
    column,
    offset: offset + characters,
  });
  node.position &&= { start: moved(node.position.start), end: moved(node.position.end) };
  if ("children" in node) for (const child of node.children) shift(child, lines, characters);
}
