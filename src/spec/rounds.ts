import type { EventOf } from "../core/events.ts";
import { eventsIn, type Post, type Thread } from "../thread/thread.ts";

export type Round = EventOf<"asked"> & { readonly post: Post };

export function roundKey(round: number): string {
  return `round-${round}`;
}

export function roundsIn(thread: Thread): Round[] {
  return thread.posts.flatMap((post) =>
    eventsIn(post, "asked")
      .slice(-1)
      .map((asked) => ({ ...asked, post })),
  );
}
