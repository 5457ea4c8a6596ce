import { LRUCache } from "lru-cache";

const MAX_CHARACTERS = 20_000_000;

/** Answers that never change, or that GitHub can confirm for nothing. Any may vanish at any time. */
export type Cache = { get(key: string): unknown; set(key: string, value: unknown): void };

/** Returns a function that gives each scope its own part of one bounded store, so that no installation reads another's. */
export function createCaches(): (scope: string) => Cache {
  const store = new LRUCache<string, { value: unknown }>({
    maxSize: MAX_CHARACTERS,
    sizeCalculation: (entry, key) => key.length + JSON.stringify(entry).length,
  });
  return (scope) => ({
    get: (key) => store.get(`${scope} ${key}`)?.value,
    set: (key, value) => void store.set(`${scope} ${key}`, { value }),
  });
}

/** For what is named by a SHA or an id. That something is missing is not kept, since a read may lag. */
export async function kept<T>(cache: Cache, key: string, read: () => Promise<T>): Promise<T> {
  const known = cache.get(key) as T | undefined;
  if (known !== undefined) return known;
  const value = await read();
  if (value !== undefined) cache.set(key, value);
  return value;
}
