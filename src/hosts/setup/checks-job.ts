import type { Project, WorkflowStep } from "../../ecosystems/ecosystem.ts";
import type { Package } from "../../ecosystems/packages.ts";
import type { ChecksJob } from "./job.ts";
import { ownCiFor } from "./own-ci.ts";

/** The set-up of the repository's own CI, and a detected one for each package that its job does not install. */
export async function checksJobOf(project: Project, packages: readonly Package[]): Promise<ChecksJob> {
  const own = await ownCiFor(project, packages);
  const actionOf = ({ uses }: WorkflowStep) => String(uses ?? "").split("@")[0];
  const steps = [...(own?.steps ?? [])];
  for (const pkg of packages) {
    for (const ecosystem of pkg.owners) {
      const { toolchain, install } = await ecosystem.setUp(pkg.path, project);
      const isTheirs = own?.packages.includes(pkg);
      if (!isTheirs)
        steps.push(...toolchain.filter((step) => !steps.some((other) => actionOf(other) === actionOf(step))));
      if (!isTheirs || own?.installsAsItRuns)
        steps.push(...install.filter((step) => !steps.some((other) => JSON.stringify(other) === JSON.stringify(step))));
    }
  }
  const checkout = {
    ...(project.paths.includes(".gitmodules") && !own && { submodules: "recursive" }),
    ...own?.checkout,
  };
  return { source: own?.source, settings: own?.settings ?? {}, checkout, steps, variables: own?.variables };
}
