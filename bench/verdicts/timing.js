import { execa } from "execa";

const MAX_RATIO = 1.5;
/** A suite that takes less than this may take this much longer. */
const SHORT_SECONDS = 10;

async function seconds(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** Prints the time of `check` against that of the shell line `own`, and has the process exit with 1 on a miss. */
export async function compareTimes(label, { root, own, check }) {
  const checking = await seconds(async () => {
    if (!(await check()).passed) throw new Error(`${label}: the change did not pass`);
  });
  const theirs = await seconds(() => execa(own, { cwd: root, shell: true, env: { CI: "true" } }));
  const isShort = theirs < SHORT_SECONDS;
  const isOver = checking > (isShort ? theirs + SHORT_SECONDS : MAX_RATIO * theirs);
  if (isOver) process.exitCode = 1;
  const figure = isShort ? `${(checking - theirs).toFixed(1)} s more` : `${(checking / theirs).toFixed(2)} times`;
  console.log(`${label}: ${checking.toFixed(1)} s against ${theirs.toFixed(1)} s, ${figure}${isOver ? "  over" : ""}`);
}
