import { setTimeout as sleep } from "node:timers/promises";
import { PERMISSIONS } from "../../dist/hosts/app/events.js";
import { startSandbox } from "../../dist/sandbox/index.js";
import { scriptedModel } from "../../test/support/scripted-model.js";
import { startAction } from "./action.js";
import { startApp } from "./app.js";
import { endingOf } from "./ending.js";
import { faultsFor } from "./faults.js";
import { JOURNEYS } from "./journeys.js";
import { setStage } from "./stage.js";

const LIMIT_LIFTS_MS = 1_050;
const HOSTS = { App: startApp, Action: startAction };

/** Each journey on each host. Successive seeds take them in turn. */
export const PLAYS = Object.entries(HOSTS).flatMap(([host, startHost]) =>
  Object.entries(JOURNEYS).map(([name, journey]) => ({
    ...journey,
    name: `${name}, in the ${host}`,
    startHost,
    mostRequests: journey.mostRequests[host],
  })),
);
const faultFree = new Map();

/** Plays the journey that a seed picks, under that seed's faults. `expected` and `requests` are from a run without any. */
export async function simulate(seed) {
  const chosen = PLAYS[seed % PLAYS.length];
  const { ending: expected, requests } = await withoutFaults(chosen);
  return { journey: chosen.name, expected, ...(await play(chosen, seed)), requests };
}

export async function withoutFaults(chosen) {
  if (!faultFree.has(chosen)) faultFree.set(chosen, play(chosen, 0));
  const played = await faultFree.get(chosen);
  if (played.violations.length > 0) throw new Error(`Without faults, ${chosen.name}: ${played.violations.join("; ")}`);
  return played;
}

async function play({ config, script, steps: stepsOf, startHost }, seed) {
  const sandbox = await startSandbox(PERMISSIONS);
  const { repo, people, see, unprovedGreens } = await setStage(sandbox, config);
  const faults = faultsFor(seed);
  const host = await startHost(sandbox, repo, script && faults.over(scriptedModel(script)));
  const steps = stepsOf(see, people);
  const violations = [];
  // Without faults, events alone must carry the journey.
  const sweepsPerStep = seed === 0 ? [] : [false, true];

  let acting;
  const isSomeoneReady = () => !acting && steps[0]?.[0]();
  const actIfReady = () => {
    if (!isSomeoneReady()) return false;
    acting = Promise.resolve(steps.shift()[1]()).finally(() => {
      acting = undefined;
    });
    return true;
  };
  let wasLimited = false;
  const sweep = async (isCalm) => {
    faults.isCalm = isCalm;
    sandbox.webhooks.release();
    await host.settle();
    if (wasLimited) await sleep(LIMIT_LIFTS_MS);
    wasLimited = false;
    await host.sweep();
    await host.settle();
    faults.isCalm = false;
  };
  const greens = new Set();
  sandbox.webhooks.faultFor = faults.ofDelivery;
  sandbox.wire.faultFor = async (request) => {
    if (!/^\/(?:repos|graphql)/.test(request.route)) return undefined;
    // A journey stands for days, so it never uses up an hour's requests. Limits come as faults.
    sandbox.tokens.used.clear();
    for (const title of unprovedGreens()) greens.add(title);
    if (isSomeoneReady() && faults.isSomeoneEarly() && actIfReady()) await acting;
    if (host.isDead?.()) return "primary-limit";
    const fault = faults.ofRequest(request);
    wasLimited ||= fault?.endsWith("limit");
    if (!fault?.startsWith("death")) return fault;
    host.die();
    return fault === "death" ? "fail" : "fail-after";
  };

  try {
    faults.isCalm = false;
    while (steps.length > 0) {
      const left = steps.length;
      for (const isCalm of sweepsPerStep) if (steps.length === left && !actIfReady()) await sweep(isCalm);
      actIfReady();
      await acting;
      await host.settle();
      if (steps.length < left) continue;
      violations.push(`one sweep did not bring the journey to: ${steps[0][0]}`);
      break;
    }
    if (seed !== 0) await sweep(true);
    const ending = await endingOf(repo);

    const { exchanges, errors } = sandbox.wire;
    const settledAt = exchanges.length;
    await sweep(true);
    violations.push(
      ...exchanges
        .slice(settledAt)
        .filter(isWrite)
        .map(({ method, route }) => `a second sweep wrote: ${method} ${route}`),
      ...Array.from(greens, (title) => `an unproved commit went green: ${title}`),
      ...[...errors, ...host.errors.filter((error) => !("status" in error))].map(({ stack }) => stack),
    );
    const requests = exchanges.slice(0, settledAt).reduce((sum, { cost }) => sum + cost, 0);
    return { ending, violations, faults: faults.log, exchanges, settledAt, requests };
  } finally {
    await host.close();
    await sandbox.close();
  }
}

function isWrite({ isWrite, route }) {
  return isWrite && route.startsWith("/repos");
}
