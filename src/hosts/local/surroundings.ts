import { configIn } from "../../config/read.ts";
import { CONFIG_PATH } from "../../config/schema.ts";
import { UserError } from "../../core/errors.ts";
import { describeProblem } from "../../core/problem.ts";
import type { Repo } from "../../core/repo.ts";
import type { Surroundings } from "../../model/ask.ts";
import type { Provider } from "../../model/provider.ts";

export async function surroundingsOf(repo: Repo, provider: Provider | undefined): Promise<Surroundings> {
  const { value: config, problems } = await configIn(repo, process.env);
  const messages = problems.map((problem) => describeProblem(CONFIG_PATH, problem));
  if (!config) throw new UserError(messages.join("\n"));
  for (const message of messages) console.error(`warning: ${message}`);
  return { provider, repo, config };
}
