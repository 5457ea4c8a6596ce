import OpenAI from "openai";
import { z } from "zod";
import { messageOf, Suspended } from "../core/errors.ts";
import { type Completion, DOES_NOT_FIT, errorFor, type Service, WAS_CUT_OFF } from "./provider.ts";

/** Azure refuses a strict schema that has any of these. */
const CONSTRAINTS = [
  ...["minLength", "maxLength", "pattern", "format", "minItems", "maxItems", "uniqueItems"],
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
];

/** Any server that speaks OpenAI's chat completions. It caches a repeated start of a prompt by itself. */
export function openaiProvider(apiKey: string, baseURL = "https://api.openai.com/v1"): Service {
  const client = new OpenAI({ apiKey, baseURL, organization: null, project: null, maxRetries: 3 });
  return async ({ model, instructions, prompt, schema, skill }, signal) => {
    try {
      const { $schema: _, ...format } = z.toJSONSchema(schema, { override: describeConstraints });
      const stream = await client.chat.completions.create(
        {
          model,
          messages: [
            { role: "system", content: instructions },
            { role: "user", content: prompt },
          ],
          response_format: { type: "json_schema", json_schema: { name: skill, strict: true, schema: format } },
          stream: true,
          stream_options: { include_usage: true },
        },
        { signal },
      );
      return await completionOf(stream, instructions.length + prompt.length);
    } catch (error) {
      if (
        error instanceof OpenAI.APIError &&
        /context[ _](?:length|size|window)/i.test(`${error.code} ${error.message}`)
      ) {
        return { outcome: "impossible", reason: DOES_NOT_FIT, tokens: 0 };
      }
      if (error instanceof OpenAI.APIConnectionError)
        throw new Suspended("The OpenAI-compatible server cannot be reached.");
      if (!(error instanceof OpenAI.APIError)) throw new Suspended(`The model's reply broke off: ${messageOf(error)}`);
      throw errorFor(error.status, {
        service: "The OpenAI-compatible server",
        key: "OPENAI_API_KEY",
        model,
        reason: error.message,
        isQuotaSpent: error.code === "insufficient_quota",
      });
    }
  };
}

/** The model still reads them, in words, and the answer is checked against them. */
function describeConstraints({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  const present = CONSTRAINTS.filter((name) => name in jsonSchema);
  if (present.length === 0) return;
  const words = present.map((name) => `${name}: ${jsonSchema[name]}`).join(", ");
  jsonSchema.description = `${jsonSchema.description ?? ""} (${words})`.trim();
  for (const name of present) delete jsonSchema[name];
}

async function completionOf(
  stream: AsyncIterable<OpenAI.ChatCompletionChunk>,
  promptLength: number,
): Promise<Completion> {
  let text = "";
  let isRefused = false;
  let finish: string | undefined;
  let counted: number | undefined;
  for await (const { choices, usage } of stream) {
    const [choice] = choices ?? [];
    text += choice?.delta.content ?? "";
    isRefused ||= !!choice?.delta.refusal;
    finish = choice?.finish_reason ?? finish;
    counted = usage?.total_tokens ?? counted;
  }
  // Some servers report no usage, and the budget must hold for them too.
  const tokens = counted ?? Math.ceil((promptLength + text.length) / 3);
  if (finish === undefined) throw new Error("the stream ended without a reason");
  if (isRefused || finish === "content_filter")
    return { outcome: "impossible", reason: "the model refused to answer", tokens };
  return finish === "length"
    ? { outcome: "spoiled", reason: WAS_CUT_OFF, tokens }
    : { outcome: "answered", text, tokens };
}
