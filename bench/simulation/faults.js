import { Suspended } from "../../dist/core/errors.js";

const DELIVERY_FAULTS = ["drop", "repeat", "hold"];
const READ_FAULTS = ["lag", "lag", "stale", "stale", "fail", "primary-limit", "secondary-limit"];
const WRITE_FAULTS = ["fail", "fail-after", "fail-after", "death", "death-after", "primary-limit", "secondary-limit"];
const MODEL_FAULTS = ["outage", "nonsense"];

/** Mulberry32: a number from 0 to 1 at each call, always the same series for a seed. */
function randomFrom(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Decides what goes wrong, and when. Seed 0 is the run in which nothing does. */
export function faultsFor(seed) {
  const random = randomFrom(seed);
  const severity = seed === 0 ? 0 : 0.3 + random();
  let readsSinceWrite = 0;
  const faults = {
    isCalm: true,
    log: [],
    draw(chance, kinds) {
      if (faults.isCalm || random() >= chance * severity) return undefined;
      const kind = kinds[Math.floor(random() * kinds.length)];
      faults.log.push(kind);
      return kind;
    },
    ofDelivery: () => faults.draw(0.3, DELIVERY_FAULTS),
    ofRequest({ isWrite }) {
      readsSinceWrite = isWrite ? 0 : readsSinceWrite + 1;
      if (isWrite) return faults.draw(0.15, WRITE_FAULTS);
      // Replicas are furthest behind just after a write.
      return faults.draw(readsSinceWrite <= 2 ? 0.2 : 0.03, READ_FAULTS);
    },
    isSomeoneEarly: () => faults.draw(0.1, ["early act"]) !== undefined,
    /** Nonsense comes only on a first try, since two bad answers in a row are meant to call a person. */
    over: (model) => async (request) => {
      const fault = faults.draw(0.15, MODEL_FAULTS);
      if (fault === "outage") throw new Suspended("The model is overloaded (529).");
      const isFirstTry = !request.prompt.includes("Your last answer was refused");
      return fault && isFirstTry ? { outcome: "answered", text: "Certainly!", tokens: 1_000 } : model(request);
    },
  };
  return faults;
}
