import type { File } from "../core/repo.ts";
import { visibleText } from "../thread/own-words.ts";
import { excerptOf } from "./excerpt.ts";
import type { Query } from "./relevance.ts";

const MAX_GUIDES = 6;
/** A README is written for users, and most of it tells an implementer nothing. */
const MAX_OF_A_README = 1_200;

const GUIDE =
  /^(?:readme(?:\.\w+)?|(?:AGENTS|CLAUDE|\.github\/copilot-instructions|(?:\.specify\/)?memory\/constitution|\.kiro\/steering\/[^/]+)\.md)$/i;

/** The README, and what a team has written for coding agents. */
export function isGuide(path: string): boolean {
  return GUIDE.test(path);
}

/** They share the room. What a short one leaves goes to the longer. */
export function showGuides(guides: readonly File[], query: Query, limit: number): File[] {
  const texts = guides.slice(0, MAX_GUIDES).map(({ path, text }) => ({ path, text: visibleText(text) }));
  let room = limit;
  return texts
    .sort((a, b) => a.text.length - b.text.length)
    .map(({ path, text }, index) => {
      const share = Math.min(room / (texts.length - index), /^readme/i.test(path) ? MAX_OF_A_README : limit);
      const shown = excerptOf(text, query, share);
      room -= shown.length;
      return { path, text: shown };
    });
}
