import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { z } from "zod";
import { UserError } from "../../core/errors.ts";
import type { Event } from "../../core/events.ts";
import { describeProblem } from "../../core/problem.ts";
import type { Markdown, Wanted } from "../../core/wanted.ts";
import { parseJson } from "../../evidence/json.ts";
import { readText } from "../../runner/read-text.ts";
import { raise } from "../../thread/escalations.ts";
import { appendEvents, emptyRecord, readRecord, writeRecord } from "../../thread/record.ts";
import { postWithKey, type Thread } from "../../thread/thread.ts";

const MAX_THREAD_BYTES = 20_000_000;

const fileSchema = z.object({
  format: z.literal(1),
  comments: z.array(z.object({ by: z.enum(["you", "throughline"]), body: z.string(), at: z.string() })),
});

export type LocalThread = Awaited<ReturnType<typeof openLocalThread>>;

/** A thread between one person and the stages, kept in a file in place of an issue's comments. */
export async function openLocalThread(path: string) {
  const { value, problems } = existsSync(path)
    ? parseJson(await readText(path, MAX_THREAD_BYTES), fileSchema)
    : { value: { comments: [] }, problems: [] };
  if (!value)
    throw new UserError(
      `${problems.map((problem) => describeProblem(path, problem)).join("; ")}. Delete it to start again.`,
    );
  const comments: z.infer<typeof fileSchema>["comments"] = value.comments;
  const journal: Event[] = [];

  const local = {
    journal,
    get thread(): Thread {
      const numbered = comments.map((comment, id) => ({ ...comment, id, url: "", isEdited: false }));
      return {
        posts: numbered.flatMap(({ by, body, ...rest }) =>
          by === "throughline" ? [readRecord(body)].flatMap((read) => (read ? [{ ...rest, ...read }] : [])) : [],
        ),
        remarks: numbered
          .filter(({ by }) => by === "you")
          .map(({ at, ...rest }) => ({ ...rest, author: "you", role: "admin", createdAt: at, hasReactions: false })),
      };
    },
    say: (body: string) => void comments.push({ by: "you", body, at: new Date().toISOString() }),

    /** Keeps the wanted comments, and returns the texts that are new. There are no labels here. */
    apply(wanted: readonly Wanted[]): Markdown[] {
      return wanted.flatMap((thing): Markdown[] => {
        if (thing.kind === "escalation") return local.apply(raise(local.thread, undefined, thing.escalation));
        if (thing.kind !== "comment") return [];
        const existing = postWithKey(local.thread, thing.key);
        const record = appendEvents(
          existing?.record ?? emptyRecord(thing.key),
          [...journal.splice(0), ...(thing.events ?? [])],
          new Date(),
        );
        const body = writeRecord(record, thing.text?.markdown ?? existing?.text ?? "");
        comments[existing?.id ?? comments.length] = { by: "throughline", body, at: new Date().toISOString() };
        return thing.text && thing.text.markdown !== existing?.text ? [thing.text] : [];
      });
    },
    async save(): Promise<void> {
      if (journal.length > 0) local.apply([{ kind: "comment", key: "answers" }]);
      if (comments.length > 0) await writeFile(path, `${JSON.stringify({ format: 1, comments }, undefined, 2)}\n`);
    },
  };
  return local;
}
