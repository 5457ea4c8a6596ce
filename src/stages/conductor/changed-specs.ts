import type { Repo } from "../../core/repo.ts";
import type { Wanted } from "../../core/wanted.ts";
import { readCriteriaFile } from "../../spec/criteria-file.ts";
import { pinOf } from "../../spec/pins.ts";
import { wordsOf } from "../../spec/reader/entry.ts";
import type { Contract, Criterion } from "../../spec/types.ts";
import { blocks, code, list, md } from "../../thread/safe-text.ts";

/** The contract keeps the words that it took from another tool's spec. People who change that spec are told so, once. */
export async function noticeOfChangedSpecs({ pins, criteria }: Contract, base: Repo): Promise<Wanted[]> {
  const wordingOf = ({ text }: Criterion) => wordsOf(text).join(" ");
  const held = criteria.map(wordingOf);
  const wanted: Wanted[] = [];
  for (const { path, hash } of pins) {
    const text = await base.read(path);
    const now = text === undefined ? hash : pinOf(path, text).hash;
    if (now === hash) continue;
    const lacking = readCriteriaFile(text ?? "").value?.criteria.filter((one) => !held.includes(wordingOf(one))) ?? [];
    wanted.push({
      kind: "comment",
      key: `spec-changed-${now}`,
      text: blocks(
        md`### ${code(path)} has changed, and the contract has not`,
        lacking.length > 0
          ? blocks(md`No pull request is held to these:`, list(lacking.map((criterion) => criterion.text)))
          : md`The contract has each criterion that the file has now, and keeps any that it had before.`,
        md`**Next:** to change what work is held to, comment ${code("/tl amend")} with the change.`,
      ),
    });
  }
  return wanted;
}
