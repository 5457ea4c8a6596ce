import { z } from "zod";
import { eventsIn, type Post, type Thread } from "../thread/thread.ts";
import { questionSchema } from "./questions.ts";

const askedEvent = z.object({
  type: z.literal("asked"),
  at: z.string(),
  round: z.number(),
  questions: z.array(questionSchema.extend({ text: z.string() })),
  /** Absent when the question is the tech lead's, after the interview, or the short path's. */
  ambiguity: z.number().optional(),
});

export type Round = z.infer<typeof askedEvent> & { readonly post: Post };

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
