const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const PART = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+/gu;
const MIN_PART = 3;
/** BM25's usual constants: how soon repeats stop counting, and how much length counts against a text. */
const [SATURATION, LENGTH_WEIGHT] = [1.2, 0.75];

/** What is looked for: each term, with its weight. */
export type Query = ReadonlyMap<string, number>;

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** A name stands for itself and for its parts, so that "parse header" finds `parseHeaders`. */
export function termsOf(word: string): string[] {
  const parts = (word.match(PART) ?? []).filter(({ length }) => length >= MIN_PART).map(stemOf);
  return parts.length === 1 ? parts : [word.toLowerCase(), ...parts];
}

function stemOf(part: string): string {
  return part.toLowerCase().replace(/(?<=...)(?:ing|ed|es|e|s)$/, "");
}

/** The title says best what an issue is about, and a word that a pasted log repeats says no more for that. */
export function queryOf(title: string, text: string): Query {
  const counts = new Map<string, number>();
  for (const term of wordsOf(text).flatMap(termsOf)) counts.set(term, (counts.get(term) ?? 0) + 1);
  const weights = new Map(Array.from(counts, ([term, count]) => [term, Math.min(3, 1 + Math.log(count))]));
  for (const term of new Set(wordsOf(title).flatMap(termsOf))) weights.set(term, (weights.get(term) ?? 0) + 3);
  return weights;
}

/** How well each text answers a query, from 0 to 1 for the best. A term counts for more, the fewer of them hold it. */
export function relevanceOf(texts: readonly string[], query: Query): number[] {
  const known = new Map<string, string[]>();
  const holders = new Map<string, number>();
  const counted = texts.map((text) => {
    const words = wordsOf(text);
    const counts = new Map<string, number>();
    for (const word of words) {
      const terms = known.get(word) ?? termsOf(word).filter((term) => query.has(term));
      known.set(word, terms);
      for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
    }
    for (const term of counts.keys()) holders.set(term, (holders.get(term) ?? 0) + 1);
    return { counts, length: words.length };
  });
  const meanLength = counted.reduce((sum, { length }) => sum + length, 1) / texts.length;
  const scores = counted.map(({ counts, length }) => {
    const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * length) / meanLength);
    return [...counts].reduce((sum, [term, count]) => {
      const rarity = Math.log((texts.length + 1) / ((holders.get(term) ?? 0) + 0.5));
      return sum + ((query.get(term) ?? 0) * rarity * count) / (count + damping);
    }, 0);
  });
  const best = scores.reduce((most, score) => Math.max(most, score), Number.EPSILON);
  return scores.map((score) => score / best);
}

/** The best first. Those that score the same keep their order. */
export function byScore<T>(items: readonly T[], scoreOf: (item: T, index: number) => number): T[] {
  const scored = items.map((item, index) => ({ item, score: scoreOf(item, index) }));
  return scored.sort((a, b) => b.score - a.score).map(({ item }) => item);
}
