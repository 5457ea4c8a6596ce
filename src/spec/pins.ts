import { hashOf } from "../thread/hash.ts";
import { wordingIn } from "../thread/markdown.ts";
import { code, md, type Part } from "../thread/safe-text.ts";
import { entriesOf, listSection, type Section, sectionNamed } from "./outline.ts";
import type { Pin } from "./types.ts";

const HEADING = "Taken from";

export function pinOf(path: string, text: string): Pin {
  return { path, hash: hashOf(wordingIn(text)) };
}

export function writePins(pins: readonly Pin[]): Part {
  return listSection(
    HEADING,
    pins.map(({ path, hash }) => md`${code(path)}, when its words had the hash ${code(hash)}`),
  );
}

export function readPins(file: Section): Pin[] {
  return entriesOf(sectionNamed(file, HEADING)).flatMap((entry) => {
    const [, path, hash] = /^`(.+)`, when its words had the hash `(.+)`$/.exec(entry) ?? [];
    return path && hash ? [{ path, hash }] : [];
  });
}
