import { posix } from "node:path";
import picomatch from "picomatch";
import type { Ports } from "../../config/ports.ts";
import { CONFIG_PATH } from "../../config/schema.ts";
import { type Change, pathsOf } from "../../core/change.ts";
import { changesSettingsIn, isRunnerSetting } from "../../ecosystems/test-files.ts";
import { SPECS_FOLDER } from "../../spec/names.ts";
import { wordingIn } from "../../thread/markdown.ts";
import { fingerprintOf, namesOf } from "./fingerprint.ts";
import type { Blocker, Submission } from "./types.ts";

const isOurs = picomatch([CONFIG_PATH, ".github/throughline/**", ".github/workflows/throughline*"], { dot: true });
const isInSpecFolder = picomatch(`${SPECS_FOLDER}/[0-9]*/{spec,plan,contract}.md`);
const ACTION_VERSION = /(?<=^ *(?:- +)?uses: [\w./-]+)@[\w./-]+(?: +#.*)?$/gm;

/** The implementer may not move the bar: these files decide what is asked, and how it is checked. */
export async function protectedPathsBlockers(submission: Submission, ports: Ports): Promise<Blocker[]> {
  const touched: Change[] = [];
  for (const change of submission.changes) {
    const verdicts = await Promise.all(pathsOf([change]).map((path) => isProtected(path, submission, ports)));
    if (verdicts.includes(true)) touched.push(change);
  }
  if (touched.length === 0) return [];
  const text = `This changes what work is held to, or how it is checked: ${namesOf(touched)}`;
  const next = pathsOf(touched).every((path) => isInSpecFolder(path) || submission.contract?.pinned.includes(path))
    ? "take the spec's files out of this change, and have them merged on their own"
    : "undo that part of the change";
  return [{ id: "protected", text, next, fingerprint: fingerprintOf(touched) }];
}

async function isProtected(
  path: string,
  { contract, contractFile, head, start }: Submission,
  { repo, config }: Ports,
): Promise<boolean> {
  if (isOurs(path)) {
    // Under a contract, another version of an action could write other evidence.
    if (contract || !path.startsWith(".github/workflows/")) return true;
    const [was, is] = [await start.read(path), await head.read(path)].map((text) => text?.replace(ACTION_VERSION, ""));
    return was !== is;
  }
  if (path === contractFile) return (await start.read(path)) !== undefined;
  if (contract?.pinned.includes(path)) {
    // OpenSpec moves a change's files once it is done, and that loosens nothing.
    const [was, is] = [await start.read(path), await head.read(path)];
    return is !== undefined && wordingIn(was ?? "") !== wordingIn(is);
  }
  if (isInSpecFolder(path)) {
    // Other tools keep a spec.md in such folders too, and theirs have no contract beside them.
    const contractPath = `${posix.dirname(path)}/contract.md`;
    const isTheOneInUse = contractFile !== undefined && posix.dirname(contractFile) === posix.dirname(path);
    return (
      (await repo.read(contractPath)) !== undefined || (!isTheOneInUse && (await head.read(contractPath)) !== undefined)
    );
  }
  if (!contract) return false;
  if (isRunnerSetting(path) || path === `.github/workflows/${config.checks.workflow}`) return true;
  return changesSettingsIn(path, start, head);
}
