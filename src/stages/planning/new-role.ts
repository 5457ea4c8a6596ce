import { stringify } from "yaml";
import { z } from "zod";
import type { Ports } from "../../config/ports.ts";
import { KEBAB_CASE, roleBranch, rolePath } from "../../core/role.ts";
import type { Step } from "../../core/step.ts";
import type { WantedPullRequest } from "../../core/wanted.ts";
import type { Brief } from "../../spec/brief.ts";
import { cuesIn } from "../../spec/cues.ts";
import { bareTitle } from "../../spec/title.ts";
import { oneLine } from "../../thread/markdown.ts";
import { blocks, code, join, list, md, plain } from "../../thread/safe-text.ts";
import { line, lines } from "./steps/lines.ts";
import { showBrief } from "./steps/spec.ts";

type RoleInput = { readonly issue: number; readonly brief: Brief; readonly taken: readonly string[] };

const word = z.string().regex(KEBAB_CASE).max(40);
const schema = z.object({
  name: word,
  description: line,
  domain: z.array(word).min(1).max(6),
  outlook: line,
  concerns: lines.min(1),
});

const roleStep: Step<RoleInput, z.infer<typeof schema>> = {
  skill: "role-writer",
  schema,
  show: ({ brief, taken }) => ({ ...showBrief(brief), existingRoles: taken }),
  verify: ({ name }, { taken }) =>
    taken.includes(name) ? [{ message: `there is already a role called ${name}` }] : [],
  byRules({ issue, brief }) {
    const title = bareTitle(brief.title);
    const { constraints, expectations } = cuesIn(brief);
    const concerns = [
      ...constraints,
      ...expectations.map(({ text }) => text),
      ...brief.decisions.map(({ text }) => oneLine(text)),
    ];
    const domain = title
      .toLowerCase()
      .match(/\b[a-z]{5,20}\b/g)
      ?.slice(-2) ?? [`issue-${issue}`];
    return {
      name: `${domain.at(-1)}-specialist`,
      description: `Knows what was decided about: ${title}`,
      domain,
      outlook:
        "You hold later work in this area to what was decided here. No model was used: edit this into a point of view.",
      concerns: concerns.length > 0 ? concerns : [title],
    };
  },
};

/** Drafts a role from a finished interview. The name is held to kebab-case, so its file can only be among the roles. */
export async function draftRole(issue: number, brief: Brief, { ask, roles }: Ports): Promise<WantedPullRequest> {
  const taken = (await roles()).map(({ name }) => name);
  const { name, description, domain, outlook, concerns } = await ask(roleStep, { issue, brief, taken });
  const frontMatter = stringify({
    name,
    tier: "standard",
    pipeline: "planning",
    role: true,
    domain,
    description: oneLine(description),
  });
  const text = `---\n${frontMatter}---\n\n${blocks(outlook, md`Look for:`, list(concerns)).markdown}\n`;
  return {
    kind: "pull-request",
    branch: roleBranch(issue),
    title: plain(`Role: ${name}`),
    body: blocks(
      md`A role drafted from the interview in #${issue}: ${description}`,
      md`**Next:** edit it as you like, and merge. It then advises on tasks in ${join(domain.map(code), ", ")}.`,
    ),
    commitMessage: `Add the role ${name}`,
    files: [{ path: rolePath(name), text }],
  };
}
