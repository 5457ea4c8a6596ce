import { messageOf, NeedsPerson, Suspended, UserError } from "../core/errors.ts";
import { isRefusal } from "../github/errors.ts";
import { blocks, code, list, md } from "../thread/safe-text.ts";
import { postWithKey, type Thread } from "../thread/thread.ts";
import { apply, flushJournal } from "./apply.ts";
import type { Pass } from "./pass.ts";

export const NOTICE = "notice";

/** Runs an item's stages, and shows in its thread whatever stops them: as an escalation, or in one notice. */
export async function work(pass: Pass, stages: () => Promise<void>): Promise<void> {
  let warnings: readonly string[] = [];
  try {
    const settings = await pass.settings();
    warnings = settings.warnings;
    if (settings.error !== undefined) throw new UserError(settings.error);
    await stages();
  } catch (error) {
    if (error instanceof NeedsPerson) await apply(pass, [{ kind: "escalation", escalation: error.escalation }]);
    else if (error instanceof UserError) pass.obstacle = error.message;
    else if (isRefusal(error))
      pass.obstacle = `GitHub refused a change: ${messageOf(error).replace(/ - https:\S+$/, "")}`;
    else {
      // What the model has answered is paid for, so it is kept if GitHub will still take it.
      await flushJournal(pass).catch(() => {});
      throw error;
    }
    pass.isSuspended = error instanceof Suspended;
  }
  await showNotice(pass, warnings);
}

export function isObstructed(thread: Thread): boolean {
  return postWithKey(thread, NOTICE)?.text.includes("**Next:**") ?? false;
}

/** For an item that has no more work to do, and so nothing to stand in its way. */
export async function endNotice(pass: Pass): Promise<void> {
  if (isObstructed(pass.thread)) await showNotice(pass, []);
}

async function showNotice(pass: Pass, warnings: readonly string[]): Promise<void> {
  const { obstacle } = pass;
  const isClear = obstacle === undefined && warnings.length === 0;
  if (isClear && !postWithKey(pass.thread, NOTICE)) return;
  const next = pass.isSuspended
    ? md`it is tried again shortly, and whenever someone comments.`
    : md`mend that, and work goes on by itself, or on ${code("/tl status")}.`;
  const text = blocks(
    isClear && md`The problem reported here is gone.`,
    obstacle !== undefined &&
      blocks(md`### Throughline cannot go on`, obstacle, md`**Next:** ${next} Nothing is lost.`),
    warnings.length > 0 && blocks(md`### Part of the config is ignored`, list(warnings)),
  );
  await apply(pass, [{ kind: "comment", key: NOTICE, text }]);
}
