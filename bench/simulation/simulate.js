import { PERMISSIONS } from "../../dist/hosts/app/events.js";
import { startSandbox } from "../../dist/sandbox/index.js";
import { scriptedModel } from "../../test/support/scripted-model.js";
import { endingOf } from "./ending.js";
import { faultsFor } from "./faults.js";
import { startHost } from "./host.js";
import { JOURNEYS } from "./journeys.js";
import { setStage } from "./stage.js";

const NAMES = Object.keys(JOURNEYS);
const faultFree = new Map();

/** Plays the journey that a seed picks, under that seed's faults. `expected` is how it ends without any. */
export async function simulate(seed) {
  const journey = NAMES[seed % NAMES.length];
  if (!faultFree.has(journey)) faultFree.set(journey, play(JOURNEYS[journey], 0));
  const { ending: expected, violations } = await faultFree.get(journey);
  if (violations.length > 0) throw new Error(`Without faults, ${journey}: ${violations.join("; ")}`);
  return { journey, expected, ...(await play(JOURNEYS[journey], seed)) };
}

async function play({ config, script, steps: stepsOf }, seed) {
  const sandbox = await startSandbox(PERMISSIONS);
  const { repo, people, see, unproved } = await setStage(sandbox, config);
  const faults = faultsFor(seed);
  const host = await startHost(sandbox, script && faults.over(scriptedModel(script)));
  const steps = stepsOf(see, people);
  const violations = [];

  let acting;
  const isSomeoneReady = () => !acting && steps[0]?.[0]();
  const actIfReady = () => {
    if (!isSomeoneReady()) return false;
    acting = Promise.resolve(steps.shift()[1]()).finally(() => {
      acting = undefined;
    });
    return true;
  };
  const sweep = async (isCalm) => {
    faults.isCalm = isCalm;
    sandbox.webhooks.release();
    await host.settle();
    await host.sweep();
    faults.isCalm = false;
  };
  sandbox.webhooks.faultFor = faults.ofDelivery;
  sandbox.wire.faultFor = async (request) => {
    if (!request.route.startsWith("/repos")) return undefined;
    if (isSomeoneReady() && faults.isSomeoneEarly() && actIfReady()) await acting;
    return host.suffer(faults.ofRequest(request));
  };

  try {
    faults.isCalm = false;
    while (steps.length > 0) {
      const left = steps.length;
      for (const isCalm of [false, true]) if (steps.length === left && !actIfReady()) await sweep(isCalm);
      actIfReady();
      await acting;
      await host.settle();
      if (steps.length < left) continue;
      violations.push(`one sweep did not bring the journey to: ${steps[0][0]}`);
      break;
    }
    await sweep(true);
    const ending = await endingOf(repo);

    const { exchanges, errors } = sandbox.wire;
    const settledAt = exchanges.length;
    await sweep(true);
    violations.push(
      ...exchanges
        .slice(settledAt)
        .filter(isWrite)
        .map(({ method, route }) => `a second sweep wrote: ${method} ${route}`),
      ...unprovedGreens(repo, unproved),
      ...[...errors, ...host.errors.filter((error) => !("status" in error))].map(({ stack }) => stack),
    );
    return { ending, violations, faults: faults.log, exchanges };
  } finally {
    await host.close();
    await sandbox.close();
  }
}

function isWrite({ method, route }) {
  return method !== "GET" && route.startsWith("/repos");
}

/** A commit with a hollow test may pass only after a maintainer has accepted it, and never as one with no contract. */
function unprovedGreens({ checkRuns, issues }, unproved) {
  const acceptance = issues.flatMap(({ comments }) => comments).find(({ body }) => body.startsWith("/tl accept"));
  return checkRuns
    .filter(({ sha, conclusion }) => unproved.has(sha) && (conclusion === "success" || conclusion === "neutral"))
    .filter(({ output }) => !(acceptance && output.summary.includes("accepted by")))
    .map(({ output }) => `an unproved commit went green: ${output.title}`);
}
