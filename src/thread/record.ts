import { deflateRawSync, inflateRawSync } from "node:zlib";
import { z } from "zod";
import { UserError } from "../core/errors.ts";
import type { Event } from "../core/wanted.ts";

const FORMAT = 1;
const MAX_ENCODED_BYTES = 16_000;
const MAX_DECODED_BYTES = 2_000_000;
const OPENING = /^<!-- throughline:(\d+):([\w.-]+):(\S*) -->\s*/;

const storedEvent = z.looseObject({
  type: z.string(),
  subject: z.string().optional(),
  at: z.string(),
  tokens: z.number().optional(),
});

const payload = z.object({
  events: z.array(storedEvent),
  compacted: z.object({ events: z.number(), tokens: z.number() }),
});

export type StoredEvent = z.infer<typeof storedEvent>;
export type Record = z.infer<typeof payload> & { readonly key: string };

export function emptyRecord(key: string): Record {
  return { key, events: [], compacted: { events: 0, tokens: 0 } };
}

export function startsWithRecord(body: string): boolean {
  return OPENING.test(body);
}

/** A record with a damaged payload keeps its key, so that its comment is mended and not posted again. */
export function readRecord(body: string): { record: Record; text: string } | undefined {
  const [opening, format, key, encoded] = OPENING.exec(body) ?? [];
  if (opening === undefined || key === undefined) return undefined;
  if (Number(format) > FORMAT) {
    throw new UserError(`A newer Throughline wrote to this thread (record format ${format}). Upgrade this one.`);
  }
  return { record: { ...emptyRecord(key), ...decode(encoded ?? "") }, text: body.slice(opening.length) };
}

export function writeRecord(record: Record, text: string): string {
  return `<!-- throughline:${FORMAT}:${record.key}:${encode(record)} -->\n${text}`;
}

export function appendEvents(record: Record, events: readonly Event[], now: Date): Record {
  const stamped = events.map((event) => storedEvent.parse({ at: now.toISOString(), ...event }));
  let grown = { ...record, events: [...record.events, ...stamped] };
  while (encode(grown).length > MAX_ENCODED_BYTES) grown = compact(grown);
  return grown;
}

export function tokensIn(events: readonly Event[]): number {
  return events.reduce((sum, { tokens }) => sum + (typeof tokens === "number" ? tokens : 0), 0);
}

/** Folds the older half of the superseded events into the totals or, when none is left, the largest event. */
function compact(record: Record): Record {
  const latest = new Set(new Map(record.events.map((event) => [`${event.type} ${event.subject}`, event])).values());
  const superseded = record.events.filter((event) => !latest.has(event));
  const bySize = (a: StoredEvent, b: StoredEvent) => JSON.stringify(b).length - JSON.stringify(a).length;
  const dropped = new Set(
    superseded.length > 0
      ? superseded.slice(0, Math.ceil(superseded.length / 2))
      : record.events.toSorted(bySize).slice(0, 1),
  );
  return {
    key: record.key,
    events: record.events.filter((event) => !dropped.has(event)),
    compacted: {
      events: record.compacted.events + dropped.size,
      tokens: record.compacted.tokens + tokensIn([...dropped]),
    },
  };
}

// Base64 has no hyphen, so nothing in an event can end the HTML comment.
function encode({ events, compacted }: Record): string {
  return deflateRawSync(JSON.stringify({ events, compacted })).toString("base64");
}

function decode(encoded: string): z.infer<typeof payload> | undefined {
  try {
    const json = inflateRawSync(Buffer.from(encoded, "base64"), { maxOutputLength: MAX_DECODED_BYTES });
    return payload.parse(JSON.parse(json.toString()));
  } catch {
    return undefined;
  }
}
