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

/** Two tasks that each create the same file cannot run side by side, so the later waits for the earlier. */
export function withoutConflicts(ordered: readonly Task[]): Task[] {
  return ordered.map((task, index) => {
    const creators = ordered
      .slice(0, index)
      .filter((earlier) =>
        earlier.files.some(({ path, isNew }) => isNew && task.files.some((file) => file.path === path)),
      );
    const unordered = creators.filter(({ id }) => !waitsFor(task, id, ordered)).map(({ id }) => id);
    return { ...task, blockedBy: [...task.blockedBy, ...unordered] };
  });
}

function waitsFor(task: Task, id: string, all: readonly Task[]): boolean {
  const blockers = new Set(task.blockedBy);
  for (const blocker of blockers)
    for (const next of all.find((other) => other.id === blocker)?.blockedBy ?? []) blockers.add(next);
  return blockers.has(id);
}

/** The chain of blockers that takes longest. A task with no estimate counts as an hour. */
export function criticalPath(tasks: readonly Task[]): Task[] {
  const hoursOf = (chain: readonly Task[]) => chain.reduce((sum, { hours = 1 }) => sum + hours, 0);
  const longest = (chains: Iterable<Task[]>) => [...chains].sort((a, b) => hoursOf(b) - hoursOf(a))[0] ?? [];
  const chains = new Map<string, Task[]>();
  for (const task of inWorkOrder(tasks))
    chains.set(task.id, [...longest(task.blockedBy.map((id) => chains.get(id) ?? [])), task]);
  return longest(chains.values());
}
