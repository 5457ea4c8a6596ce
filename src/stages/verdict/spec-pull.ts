import { type Change, pathsOf } from "../../core/change.ts";
import type { WantedCheck } from "../../core/wanted.ts";
import { amendmentDefects, weakenings } from "../../spec/amendment.ts";
import type { Sealed, SpecFolder } from "../../spec/spec-folder.ts";
import { list, md } from "../../thread/safe-text.ts";

/** Our own pull requests are judged on validity alone. */
export function judgeSpecPull(
  commit: string,
  specFolder: SpecFolder,
  changes: readonly Change[],
  inForce?: Sealed,
): WantedCheck {
  const own = ["spec.md", "plan.md", "contract.md"].map((name) => `${specFolder.folder}/${name}`);
  const faults = [
    ...(specFolder.state === "invalid" ? specFolder.problems : []),
    ...(specFolder.state === "unsealed"
      ? ["contract.md does not match spec.md and plan.md. It is remade once they pass review."]
      : []),
    ...pathsOf(changes)
      .filter((path) => !own.includes(path))
      .slice(0, 10)
      .map((path) => `\`${path}\` does not belong in a spec pull request.`),
  ];
  if (!inForce || specFolder.state === "invalid") return validityCheck(commit, "spec", faults);

  const version = inForce.contract.version + 1;
  const check = validityCheck(commit, "amendment", [
    ...amendmentDefects(inForce.spec, specFolder.spec),
    ...faults,
    ...(specFolder.state === "sealed" && specFolder.contract.version !== version
      ? [`contract.md must be version ${version}.`]
      : []),
  ]);
  const weakened = weakenings(inForce, specFolder);
  if (check.state !== "success" || weakened.length === 0) return check;
  return { ...check, title: "The amendment is valid, and weakens the contract", summary: list(weakened) };
}

export function validityCheck(
  commit: string,
  what: "spec" | "amendment" | "role",
  faults: readonly string[],
): WantedCheck {
  const check = { kind: "check", commit } as const;
  return faults.length === 0
    ? {
        ...check,
        state: "success",
        title: `The ${what} is valid`,
        summary: md`Its files read whole, and agree with each other.`,
      }
    : { ...check, state: "failure", title: `The ${what} is not ready`, summary: list(faults) };
}
