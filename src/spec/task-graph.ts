import type { Task } from "./types.ts";

/** Each task after its blockers. Tasks that a cycle holds up are left out. */
export function inWorkOrder(tasks: readonly Task[]): Task[] {
  const ordered: Task[] = [];
  let waiting = [...tasks];
  for (;;) {
    const next = waiting.find((task) => !waiting.some((other) => task.blockedBy.includes(other.id)));
    if (!next) return ordered;
    ordered.push(next);
    waiting = waiting.filter((task) => task !== next);
  }
}
