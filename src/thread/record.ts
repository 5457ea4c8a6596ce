import { deflateRawSync, inflateRawSync } from "node:zlib";
import { z } from "zod";
import { UserError } from "../core/errors.ts";
import type { Event } from "../core/events.ts";

export const MODEL_CALL = "model";
/** GitHub takes 65,536 characters in a comment, of which a record usually takes up to 16,000. */
export const MAX_TEXT_BYTES = 48_000;

const FORMAT = 1;
const USUAL_BYTES = 16_000;
const MAX_ENCODED_BYTES = 40_000;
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

/** The bytes that are left for the text beside a record. */
export function roomBeside(record: Record): number {
  return MAX_TEXT_BYTES - Math.max(0, encode(record).length - USUAL_BYTES);
}

/** The events that are being written are never the ones to make room. */
export function appendEvents(record: Record, events: readonly Event[], now: Date): Record {
  const written = fitToWrite(events.map((event) => storedEvent.parse({ at: now.toISOString(), ...event })));
  let grown = { ...record, events: [...record.events, ...written] };
  for (let size = encode(grown).length; size > USUAL_BYTES; size = encode(grown).length) {
    const spare = spareEvents(grown.events, written, size > MAX_ENCODED_BYTES);
    if (spare.length === 0) break;
    grown = folded(grown, spare);
  }
  return grown;
}

export function tokensIn(events: readonly { readonly type: string; readonly tokens?: number }[]): number {
  return events.reduce((sum, { tokens = 0 }) => sum + tokens, 0);
}

/** A model's answer is kept only to save a call, so its event can do without it. */
function fitToWrite(events: StoredEvent[]): StoredEvent[] {
  const sizeOf = (some: StoredEvent[]) => encode({ ...emptyRecord(""), events: some }).length;
  if (sizeOf(events) <= MAX_ENCODED_BYTES) return events;
  const bare = events.map((event) => (event.type === MODEL_CALL ? { ...event, answer: undefined } : event));
  if (sizeOf(bare) <= MAX_ENCODED_BYTES) return bare;
  throw new UserError("There is more to record than one comment holds. Split the work into smaller issues.");
}

/** The older half of the superseded events, else the largest answer of a model, else, if it must be, the largest event. */
function spareEvents(events: readonly StoredEvent[], written: readonly StoredEvent[], isFull: boolean): StoredEvent[] {
  const latest = new Set(new Map(events.map((event) => [`${event.type} ${event.subject}`, event])).values());
  const earlier = events.filter((event) => !written.includes(event));
  const superseded = earlier.filter((event) => !latest.has(event));
  if (superseded.length > 0) return superseded.slice(0, Math.ceil(superseded.length / 2));
  const bySize = earlier.toSorted((a, b) => JSON.stringify(b).length - JSON.stringify(a).length);
  return [...bySize.filter(({ type }) => type === MODEL_CALL), ...(isFull ? bySize : [])].slice(0, 1);
}

function folded({ key, events, compacted }: Record, spare: readonly StoredEvent[]): Record {
  return {
    key,
    events: events.filter((event) => !spare.includes(event)),
    compacted: { events: compacted.events + spare.length, tokens: compacted.tokens + tokensIn(spare) },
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
