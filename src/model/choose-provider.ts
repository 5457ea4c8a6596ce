import type { Environment } from "../config/read.ts";
import { UserError } from "../core/errors.ts";
import type { Provider } from "./provider.ts";

export const PROVIDER_NAMES = ["rules", "anthropic"] as const;

/** No provider means `rules`. Keys and endpoints come from the host's environment, never from a repository. */
export async function chooseProvider(environment: Environment, flag?: string): Promise<Provider | undefined> {
  const key = environment.ANTHROPIC_API_KEY?.trim();
  const name = flag || environment.THROUGHLINE_PROVIDER?.trim().toLowerCase() || (key ? "anthropic" : "rules");
  if (name === "rules") return undefined;
  if (name !== "anthropic") throw new UserError(`Unknown provider "${name}". Use ${PROVIDER_NAMES.join(" or ")}.`);
  if (!key) throw new UserError("The provider is anthropic, but ANTHROPIC_API_KEY is not set.");
  const { anthropicProvider } = await import("./anthropic.ts");
  return anthropicProvider(key, environment.ANTHROPIC_BASE_URL || undefined);
}
