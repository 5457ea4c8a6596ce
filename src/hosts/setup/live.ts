import { z } from "zod";
import type { Config } from "../../config/schema.ts";
import { messageOf } from "../../core/errors.ts";
import { parseJson } from "../../evidence/json.ts";
import type { GitHub } from "../../github/client.ts";
import { type LiveStep, liveTrial } from "../../github/live-trial.ts";
import { chooseProvider } from "../../model/choose-provider.ts";
import { redact } from "../../thread/secrets.ts";
import type { Finding } from "./diagnose.ts";
import type { Lock } from "./lock.ts";

type Options = {
  readonly lock: Lock | undefined;
  readonly config: Config | undefined;
  readonly signal: AbortSignal;
  onProgress(step: string): void;
};

/** Tries what no file can show. Whatever fails, and after Ctrl-C too, what was made is closed or deleted. */
export async function diagnoseLive(github: GitHub, { lock, config, signal, onProgress }: Options): Promise<Finding[]> {
  const findings: Finding[] = [];
  const attempt = (step: LiveStep, remedy: string) =>
    step.run().catch((error) => {
      const reason = redact(messageOf(error)).replace(/ - https:\S+$|\.$/, "");
      findings.push({ fault: `On trial, ${step.what} failed: ${reason}`, remedy });
    });
  const { steps, undo } = liveTrial(github);
  const provider = process.env.THROUGHLINE_PROVIDER || lock?.provider;
  const call = { what: "a model call", run: () => callModel(provider, config) };
  for (const step of provider === "rules" ? steps : [...steps, call]) {
    if (signal.aborted) break;
    onProgress(`a trial of ${step.what}`);
    await attempt(
      step,
      step === call
        ? "Set the bot's key and variables in this shell too."
        : "The token must be able to write contents, issues, pull requests and statuses.",
    );
  }
  for (const step of undo) await attempt(step, "Do that by hand.");
  return findings;
}

async function callModel(name: string | undefined, config: Config | undefined): Promise<void> {
  const schema = z.object({ sum: z.number() });
  const provider = await chooseProvider(process.env, { provider: name });
  const completion = await provider?.({
    ...{ skill: "doctor", key: "doctor", tier: "frugal", model: config?.model.frugal ?? "", schema },
    ...{ instructions: "Answer in JSON.", prompt: "What is 2 + 3?" },
  });
  if (completion?.outcome !== "answered") throw new Error(completion?.reason ?? "No provider's key is set");
  if (!parseJson(completion.text, schema).value) throw new Error("The answer does not follow the schema");
}
