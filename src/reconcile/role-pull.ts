import { describeProblem } from "../core/problem.ts";
import { rolePath } from "../core/role.ts";
import { repoAt } from "../github/files.ts";
import { changesOf, type Pull } from "../github/pulls.ts";
import { readRole } from "../model/library.ts";
import { validityCheck } from "../stages/verdict/spec-pull.ts";
import { withCommands } from "./commands.ts";
import type { Pass } from "./pass.ts";
import { publishCheck } from "./shared-commit.ts";

export async function passOverRolePull(pass: Pass, pull: Pull): Promise<void> {
  const { github } = pass;
  await withCommands(pass, { verify: () => [] }, async () => {
    if (pull.state !== "open") return;
    const head = repoAt(github, pull.head.commit);
    const faults: string[] = [];
    for (const { path } of await changesOf(github, pull.number)) {
      const { value, problems } = readRole((await head.read(path)) ?? "");
      faults.push(...problems.map((problem) => describeProblem(path, problem)));
      if (value && path !== rolePath(value.name)) faults.push(`\`${path}\` must be \`${rolePath(value.name)}\`.`);
    }
    await publishCheck(pass, validityCheck(pull.head.commit, "role", faults));
  });
}
