import { z } from "zod";
import { eventsIn, type Post, type Thread } from "../../thread/thread.ts";
import { questionSchema } from "./question.ts";

const askedEvent = z.object({
  type: z.literal("asked"),
  round: z.number(),
  ambiguity: z.number(),
  questions: z.array(questionSchema),
});

export type Round = z.infer<typeof askedEvent> & { readonly post: Post };

/** Marks what had been said when it was last rated, so that the same words are never rated twice. */
export const assessedEvent = z.object({ type: z.literal("assessed"), input: z.string() });

export function roundKey(round: number): string {
  return `round-${round}`;
}

export function roundsIn(thread: Thread): Round[] {
  return thread.posts.flatMap((post) =>
    eventsIn([post], askedEvent)
      .slice(-1)
      .map((asked) => ({ ...asked, post })),
  );
}
