import type { Ports } from "../config/ports.ts";
import { createPorts } from "../model/ask.ts";
import type { Provider } from "../model/provider.ts";
import type { Pass } from "./pass.ts";

type Options = {
  readonly freshTries?: number;
  /** Not called when every answer is one that was kept. */
  beforeSpending?(): Promise<void>;
};

export async function portsFor(pass: Pass, { freshTries, beforeSpending }: Options = {}): Promise<Ports> {
  const { config, base, home } = await pass.settings();
  const model = pass.provider;
  let begun: Promise<void> | undefined;
  const provider: Provider | undefined =
    model &&
    (async (request) => {
      begun ??= beforeSpending?.();
      await begun;
      return model(request);
    });
  return createPorts({ provider, config, repo: base.repo, home: home.repo, books: pass, freshTries });
}
