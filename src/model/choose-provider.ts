import { once } from "node:events";
import type { Environment } from "../config/read.ts";
import { leftOut, Suspended, UserError } from "../core/errors.ts";
import type { Provider, Service } from "./provider.ts";

export const PROVIDER_NAMES = ["rules", "anthropic", "openai"] as const;

const ANTHROPIC_MODELS = { frugal: "claude-haiku-5-5", standard: "claude-sonnet-5-6", frontier: "claude-opus-5-6" };

const DEADLINE_SECONDS = 900;

export type ProviderChoice = { readonly provider?: string; readonly answers?: string };

/** No provider means `rules`. Keys and endpoints come from the host's environment, never from a repository. */
export async function chooseProvider(
  environment: Environment,
  { provider, answers }: ProviderChoice = {},
): Promise<Provider | undefined> {
  if (answers !== undefined) return (await import("./passthrough.ts")).passthroughProvider(answers);
  const byKey = environment.ANTHROPIC_API_KEY
    ? "anthropic"
    : environment.OPENAI_API_KEY || environment.OPENAI_BASE_URL
      ? "openai"
      : "rules";
  const name = provider || environment.THROUGHLINE_PROVIDER?.trim().toLowerCase() || byKey;
  if (name === "rules") return undefined;
  if (name === "passthrough") throw new UserError("The provider passthrough needs --answers DIR.");

  const seconds = Number(environment.MODEL_TIMEOUT_SECONDS || DEADLINE_SECONDS);
  if (!(seconds > 0 && seconds <= 86_400))
    throw new UserError(
      `MODEL_TIMEOUT_SECONDS must be a number up to 86400, not "${environment.MODEL_TIMEOUT_SECONDS}".`,
    );
  const services = new Map([[name, await serviceNamed(name, environment)]]);
  // A model's name may start with its provider's, as in `openai:small`, so that tiers can mix them.
  return async (request) => {
    const [, owner = name, given = ""] = /^(?:(anthropic|openai):)?(.*)$/.exec(request.model) ?? [];
    const model = given || (owner === "anthropic" ? ANTHROPIC_MODELS[request.tier] : environment.OPENAI_MODEL);
    if (!model)
      throw new UserError(
        `No model is named for the ${request.tier} tier. Set OPENAI_MODEL, or \`model.${request.tier}\` in the config.`,
      );
    const service = services.get(owner) ?? (await serviceNamed(owner, environment));
    services.set(owner, service);
    // The clients' own timeouts end when the headers arrive, and OpenAI's sleeps through a signal before a retry.
    const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000));
    const answer = await Promise.race([
      once(deadline, "abort").then(() => undefined),
      service({ ...request, model }, deadline),
    ]).catch((error) => (deadline.aborted ? undefined : Promise.reject(error)));
    if (!answer) throw new Suspended(`The model's answer was not complete after ${seconds} seconds.`);
    return answer;
  };
}

async function serviceNamed(name: string, environment: Environment): Promise<Service> {
  const required = (variable: string) => {
    const value = environment[variable]?.trim();
    if (!value) throw new UserError(`The provider is ${name}, but ${variable} is not set.`);
    return value;
  };
  if (name === "anthropic") {
    return (await import("./anthropic.ts").catch(leftOut("the provider anthropic"))).anthropicProvider({
      apiKey: required("ANTHROPIC_API_KEY"),
      baseURL: environment.ANTHROPIC_BASE_URL || undefined,
      workspace: environment.ANTHROPIC_WORKSPACE_ID?.trim() || undefined,
    });
  }
  if (name !== "openai") throw new UserError(`Unknown provider "${name}". Use ${PROVIDER_NAMES.join(", ")}.`);
  const baseUrl = environment.OPENAI_BASE_URL || undefined;
  // A local server needs no key, but the client needs something to send.
  const key = baseUrl ? environment.OPENAI_API_KEY?.trim() || "none" : required("OPENAI_API_KEY");
  return (await import("./openai.ts").catch(leftOut("the provider openai"))).openaiProvider(key, baseUrl);
}
