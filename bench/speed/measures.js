import { execa } from "execa";

export const CLI = new URL("../../dist/cli.js", import.meta.url).pathname;

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

export async function millisecondsOf(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** A row of the table. With `against`, the figure is a ratio. */
export function row(what, value, limit, { against, unit } = {}) {
  const figure = against === undefined ? value : Number((value / against).toFixed(2));
  const detail = against === undefined ? "" : ` (${value.toFixed(1)} / ${against.toFixed(1)} ${unit})`;
  return { what, figure, limit, detail };
}

/** Runs Node with only these variables, so that no key of the machine's reaches the product. */
export function node(args, env = {}, options = {}) {
  return execa(process.execPath, args, { env: { PATH: process.env.PATH, ...env }, extendEnv: false, ...options });
}
