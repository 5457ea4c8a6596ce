import type { Ports } from "../../config/ports.ts";
import { readConfig } from "../../config/read.ts";
import { CONFIG_PATH } from "../../config/schema.ts";
import { UserError } from "../../core/errors.ts";
import { describeProblem } from "../../core/problem.ts";
import type { Repo } from "../../core/repo.ts";
import { createAsk, NO_LEDGER } from "../../model/ask.ts";
import { chooseProvider } from "../../model/choose-provider.ts";

export async function localPorts(repo: Repo, providerName: string | undefined): Promise<Ports> {
  const { value: config, problems } = readConfig(await repo.read(CONFIG_PATH), process.env);
  const messages = problems.map((problem) => describeProblem(CONFIG_PATH, problem));
  if (!config) throw new UserError(messages.join("\n"));
  for (const message of messages) console.error(`warning: ${message}`);
  const provider = await chooseProvider(process.env, providerName);
  return { ask: createAsk(provider, config.model, NO_LEDGER), usesModel: provider !== undefined, repo, config };
}
