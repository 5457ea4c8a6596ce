import { type Change, pathsOf } from "../../core/change.ts";
import type { WantedCheck } from "../../core/wanted.ts";
import type { Agreement } from "../../spec/agreement.ts";
import { list, md } from "../../thread/safe-text.ts";

/** Our own pull requests are judged on validity alone. */
export function judgeSpecPull(commit: string, agreement: Agreement, changes: readonly Change[]): WantedCheck {
  const own = ["spec.md", "plan.md", "contract.md"].map((name) => `${agreement.folder}/${name}`);
  const faults = [
    ...(agreement.state === "invalid" ? agreement.problems : []),
    ...(agreement.state === "unsealed"
      ? ["contract.md does not match spec.md and plan.md. It is remade once they pass review."]
      : []),
    ...pathsOf(changes)
      .filter((path) => !own.includes(path))
      .slice(0, 10)
      .map((path) => `\`${path}\` does not belong in a spec pull request.`),
  ];
  return validityCheck(commit, "spec", faults);
}

export function validityCheck(commit: string, what: "spec" | "role", faults: readonly string[]): WantedCheck {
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
