import Anthropic from "@anthropic-ai/sdk";
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import { messageOf, Suspended } from "../core/errors.ts";
import { type Completion, DOES_NOT_FIT, errorFor, type Service, WAS_CUT_OFF } from "./provider.ts";

const MAX_OUTPUT_TOKENS = { first: 32_000, afterCutOff: 64_000 };

type Account = { readonly apiKey: string; readonly baseURL?: string; readonly workspace?: string };

export function anthropicProvider({ apiKey, baseURL = "https://api.anthropic.com", workspace }: Account): Service {
  const client = new Anthropic({ apiKey, authToken: null, baseURL, maxRetries: 3 });
  return async ({ model, instructions, prompt, schema, wasCutOff }, signal) => {
    try {
      // The format goes without its parser, which would throw on a cut-off answer and lose the stop reason.
      const format = { type: "json_schema", schema: zodOutputFormat(schema).schema } as const;
      const stream = client.messages.stream(
        {
          model,
          workspace_id: workspace,
          max_tokens: wasCutOff ? MAX_OUTPUT_TOKENS.afterCutOff : MAX_OUTPUT_TOKENS.first,
          system: [{ type: "text", text: instructions, cache_control: { type: "ephemeral" } }],
          messages: [{ role: "user", content: prompt }],
          output_config: { format },
        },
        { signal },
      );
      return completionOf(await stream.finalMessage());
    } catch (error) {
      if (
        error instanceof Anthropic.BadRequestError &&
        /prompt is too long|context (?:size|window)/.test(error.message)
      ) {
        return { outcome: "impossible", reason: DOES_NOT_FIT, tokens: 0 };
      }
      throw explain(error, model);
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
      return { outcome: "impossible", reason: DOES_NOT_FIT, tokens };
    case "max_tokens":
      return { outcome: "spoiled", reason: WAS_CUT_OFF, tokens };
    case "schema_enforcement_failed":
      return { outcome: "spoiled", reason: "the answer did not follow the schema", tokens };
    default:
      return { outcome: "spoiled", reason: `the answer ended early (${stop_reason})`, tokens };
  }
}

function explain(error: unknown, model: string): Error {
  if (error instanceof Anthropic.APIConnectionError) return new Suspended("Anthropic's API cannot be reached.");
  if (!(error instanceof Anthropic.APIError)) return new Suspended(`Anthropic's reply broke off: ${messageOf(error)}`);
  const body: { error?: { message?: string; details?: { error_code?: string } } } | undefined = error.error;
  return errorFor(error.status, {
    service: "Anthropic's API",
    key: "ANTHROPIC_API_KEY",
    model,
    reason: body?.error?.message ?? "no reason given",
    isQuotaSpent: !!body?.error?.details?.error_code?.endsWith("spend_limit_reached"),
  });
}
