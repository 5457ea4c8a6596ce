import { byScore, type Query, relevanceOf } from "./relevance.ts";

const BLOCK = 500;
export const GAP = "…";

/** A text whole or, if it is too long, its opening and the parts that bear most on the query, in their order. */
export function excerptOf(text: string, query: Query, limit: number): string {
  if (text.length <= limit) return text;
  const blocks = text.match(new RegExp(`[^]{1,${BLOCK}}(?:\\n|$)|[^]{${BLOCK}}`, "g")) ?? [];
  const scores = relevanceOf(blocks, query);
  const kept = new Set<number>();
  let room = limit;
  for (const index of byScore([...blocks.keys()], (index) => (index === 0 ? 2 : (scores[index] ?? 0)))) {
    room -= (blocks[index]?.length ?? 0) + GAP.length + 1;
    if (room < 0) break;
    kept.add(index);
  }
  return blocks.map((block, index) => (kept.has(index) ? block : kept.has(index - 1) ? `${GAP}\n` : "")).join("");
}
