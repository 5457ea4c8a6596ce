import Anthropic from "@anthropic-ai/sdk";
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import { messageOf, Suspended } from "../core/errors.ts";
import type { Completion, Provider } from "./provider.ts";

const MAX_OUTPUT_TOKENS = 32_000;

export function anthropicProvider(apiKey: string, baseURL = "https://api.anthropic.com"): Provider {
  const client = new Anthropic({ apiKey, authToken: null, baseURL, maxRetries: 3 });
  return async ({ model, instructions, prompt, schema }) => {
    try {
      // The format goes without its parser, which would throw on a cut-off answer and lose the stop reason.
      const format = { type: "json_schema", schema: zodOutputFormat(schema).schema } as const;
      const stream = client.messages.stream({
        model,
        max_tokens: MAX_OUTPUT_TOKENS,
        system: [{ type: "text", text: instructions, cache_control: { type: "ephemeral" } }],
        messages: [{ role: "user", content: prompt }],
        output_config: { format },
      });
      return completionOf(await stream.finalMessage());
    } catch (error) {
      if (error instanceof Anthropic.BadRequestError && /prompt is too long/.test(error.message)) {
        return { outcome: "impossible", reason: "the input does not fit the model's context window", tokens: 0 };
      }
      throw new Suspended(explain(error, model));
    }
  };
}

function completionOf({ content, stop_reason, usage }: Anthropic.Message): Completion {
  const cached = (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
  const tokens = usage.input_tokens + cached + usage.output_tokens;
  switch (stop_reason) {
    case "end_turn":
      return {
        outcome: "answered",
        text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
        tokens,
      };
    case "refusal":
      return { outcome: "impossible", reason: "the model refused to answer", tokens };
    case "model_context_window_exceeded":
      return { outcome: "impossible", reason: "the input does not fit the model's context window", tokens };
    case "max_tokens":
      return { outcome: "spoiled", reason: "the answer was cut off at the output limit; it must be shorter", tokens };
    case "schema_enforcement_failed":
      return { outcome: "spoiled", reason: "the answer did not follow the schema", tokens };
    default:
      return { outcome: "spoiled", reason: `the answer ended early (${stop_reason})`, tokens };
  }
}

/** The wording is fixed for each status, since it is shown in a thread and a change of it would be a write. */
function explain(error: unknown, model: string): string {
  if (error instanceof Anthropic.APIConnectionError) return "Anthropic's API cannot be reached.";
  if (!(error instanceof Anthropic.APIError)) return `Anthropic's reply broke off: ${messageOf(error)}`;
  switch (error.status) {
    case 401:
    case 403:
      return `Anthropic refused the key in ANTHROPIC_API_KEY (${error.status}).`;
    case 404:
      return `Anthropic has no model called ${model} (404).`;
    case 429:
      return "Anthropic's rate limit is reached (429).";
    case 529:
      return "Anthropic's API is overloaded (529).";
    default: {
      const body: { error?: { message?: string } } | undefined = error.error;
      return `Anthropic's API answered ${error.status ?? "with an error"}: ${body?.error?.message ?? "no reason given"}`;
    }
  }
}
