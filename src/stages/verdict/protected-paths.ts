import { posix } from "node:path";
import picomatch from "picomatch";
import type { Ports } from "../../config/ports.ts";
import { CONFIG_PATH } from "../../config/schema.ts";
import { type Change, pathsOf } from "../../core/change.ts";
import { SPECS_FOLDER } from "../../spec/agreement.ts";
import { markedKind } from "../../spec/outline.ts";
import { inBackticks } from "../../thread/markdown.ts";
import { fingerprintOf } from "./fingerprint.ts";
import type { Blocker, Submission } from "./types.ts";

const isOurs = picomatch([CONFIG_PATH, ".github/throughline/**", ".github/workflows/throughline*"], { dot: true });
const isAgreementFile = picomatch(`${SPECS_FOLDER}/[0-9]*/{spec,plan,contract}.md`);
const isRunnerSetting = picomatch(
  ["**/{vite,vitest,jest}.{config,workspace}.*", "**/.mocharc.*", "**/{pytest.ini,tox.ini,.npmrc}"],
  { dot: true },
);

/** The implementer may not move the bar: these files decide what is asked, and how it is checked. */
export async function protectedPathsBlockers(submission: Submission, ports: Ports): Promise<Blocker[]> {
  const touched: Change[] = [];
  for (const change of submission.changes) {
    const verdicts = await Promise.all(pathsOf([change]).map((path) => isProtected(path, submission, ports)));
    if (verdicts.includes(true)) touched.push(change);
  }
  if (touched.length === 0) return [];
  const names = touched.slice(0, 5).map(({ path }) => inBackticks(path));
  const more = touched.length > names.length ? ` and ${touched.length - names.length} more` : "";
  return [
    {
      id: "protected",
      text: `This changes what work is held to, or how it is checked: ${names.join(", ")}${more}`,
      next: "undo that part of the change",
      fingerprint: fingerprintOf(touched),
    },
  ];
}

async function isProtected(
  path: string,
  { contract, head, start }: Submission,
  { repo, config }: Ports,
): Promise<boolean> {
  if (isOurs(path)) return true;
  if (isAgreementFile(path)) {
    const contractPath = `${posix.dirname(path)}/contract.md`;
    return (
      (await repo.read(contractPath)) !== undefined ||
      markedKind((await head.read(contractPath)) ?? "") === "contract" ||
      path === contractPath
    );
  }
  if (!contract) return false;
  if (isRunnerSetting(path) || path === `.github/workflows/${config.checks.workflow}`) return true;
  return path === "package.json" && checkSettings(await start.read(path)) !== checkSettings(await head.read(path));
}

function checkSettings(manifest: string | undefined): string {
  try {
    const { scripts = {}, jest, mocha } = JSON.parse(manifest ?? "{}");
    const checks = Object.entries(scripts).filter(([name]) => /^(?:pre|post)?(?:lint|build|test)\b/.test(name));
    return JSON.stringify([checks.sort(), jest, mocha]);
  } catch {
    return manifest ?? "";
  }
}
