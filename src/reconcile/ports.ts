import type { Ports } from "../config/ports.ts";
import { createPorts } from "../model/ask.ts";
import type { Pass } from "./pass.ts";

export async function portsFor(pass: Pass, freshTries = 0): Promise<Ports> {
  const { config, base, home } = await pass.settings();
  return createPorts({ provider: pass.provider, config, repo: base.repo, home: home.repo, books: pass, freshTries });
}
