import type { File } from "../../core/repo.ts";

export const MAX_PART_CHARACTERS = 150_000;

/** Deals texts into as many parts as a model needs to read every line. One that is too long alone is split between lines. */
export function inParts<T extends File>(files: readonly T[]): T[][] {
  const parts: T[][] = [];
  let room = 0;
  for (const piece of files.flatMap(piecesOf)) {
    if (piece.text.length > room || parts.length === 0) {
      parts.push([]);
      room = MAX_PART_CHARACTERS;
    }
    parts.at(-1)?.push(piece);
    room -= piece.text.length;
  }
  return parts;
}

function piecesOf<T extends File>(file: T): T[] {
  const pieces: T[] = [];
  let rest = file.text;
  while (rest.length > MAX_PART_CHARACTERS) {
    const end = rest.lastIndexOf("\n", MAX_PART_CHARACTERS - 1) + 1 || MAX_PART_CHARACTERS;
    pieces.push({ ...file, text: rest.slice(0, end) });
    rest = rest.slice(end);
  }
  return [...pieces, { ...file, text: rest }];
}
