import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";

const MARK = "THROUGHLINE_RUN";

/**
 * Waits for its input to close, which it also does when we are killed. Then it ends the process group that it was last
 * told of and, on Linux, every daemon that left the group but carries the mark.
 */
const SCRIPT = `while read -r line; do group=$line; done
[ -z "$group" ] || kill -s KILL -- "-$group"
for file in $(grep -lsz "^${MARK}=$0" /proc/[0-9]*/environ); do pid=\${file#/proc/}; kill -s KILL "\${pid%/environ}"; done`;

export type Reaper = ReturnType<typeof startReaper>;

/** Sees to it that nothing which a command starts outlives us. */
export function startReaper() {
  const id = randomUUID();
  const child = spawn("sh", ["-c", SCRIPT, id], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
  const ended = once(child, "exit").catch(() => {});
  child.stdin.on("error", () => {});
  return {
    mark: { [MARK]: id },
    watch: (group: number | undefined) => void child.stdin.write(`${group ?? ""}\n`),
    async reap(): Promise<void> {
      child.stdin.end();
      await ended;
    },
  };
}

/** The number of an empty group may be given to a stranger. */
export function isAlive(group: number | undefined): boolean {
  try {
    return group !== undefined && process.kill(-group, 0);
  } catch {
    return false;
  }
}
