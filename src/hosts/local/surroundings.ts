import { configIn } from "../../config/read.ts";
import { CONFIG_PATH } from "../../config/schema.ts";
import { describeProblem, valueIn } from "../../core/problem.ts";
import type { Repo } from "../../core/repo.ts";
import type { Surroundings } from "../../model/ask.ts";
import type { Provider } from "../../model/provider.ts";

export async function surroundingsOf(repo: Repo, provider: Provider | undefined): Promise<Surroundings> {
  const reading = await configIn(repo, process.env);
  const config = valueIn(CONFIG_PATH, reading);
  for (const problem of reading.problems) console.error(`warning: ${describeProblem(CONFIG_PATH, problem)}`);
  return { provider, repo, config };
}
