import nock from "nock";
import { afterEach, beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { Suspended, UserError } from "../../src/core/errors.ts";
import { chooseProvider } from "../../src/model/choose-provider.ts";

const BASE = "http://127.0.0.1:9/v1";
const REQUEST = {
  skill: "explorer",
  tier: "frugal",
  model: "small",
  instructions: "Pick.",
  prompt: "Input",
  schema: z.object({ files: z.array(z.string()) }),
};

let sent;
const api = () =>
  nock(BASE).post("/chat/completions", (body) => {
    sent = body;
    return true;
  });
const chunk = (choices, usage = null) =>
  `data: ${JSON.stringify({ id: "c", object: "chat.completion.chunk", created: 1, model: "small", choices, usage })}\n\n`;
const streams = (delta, finish_reason, usage = { prompt_tokens: 9, completion_tokens: 3, total_tokens: 12 }) =>
  api().reply(
    200,
    `${chunk([{ index: 0, delta, finish_reason: null }])}${chunk([{ index: 0, delta: {}, finish_reason }])}${chunk([], usage)}data: [DONE]\n\n`,
    {
      "content-type": "text/event-stream",
    },
  );
const complete = async (request = {}, environment = {}) =>
  (await chooseProvider({ OPENAI_BASE_URL: BASE, ...environment }))({ ...REQUEST, ...request });

beforeAll(() => nock.disableNetConnect());
afterEach(() => nock.cleanAll());

test("a local server needs no key, and gets the skill first and a strict schema", async () => {
  streams({ content: '{"files":[]}' }, "stop");
  expect(await complete()).toEqual({ outcome: "answered", text: '{"files":[]}', tokens: 12 });
  expect(sent).toMatchObject({
    model: "small",
    messages: [{ role: "system", content: "Pick." }, { role: "user" }],
    response_format: {
      type: "json_schema",
      json_schema: { strict: true, schema: { required: ["files"], additionalProperties: false } },
    },
  });
});

test.each([
  [{ content: "{" }, "length", "spoiled"],
  [{ refusal: "No." }, "stop", "impossible"],
  [{ content: "" }, "content_filter", "impossible"],
])("%j ending in %s is %s, and is paid for though the server counts nothing", async (delta, finish, outcome) => {
  streams(delta, finish, null);
  expect(await complete()).toMatchObject({ outcome, tokens: expect.toSatisfy((tokens) => tokens > 0) });
});

test("an input that is too long calls a person; a rate limit or a broken stream waits", async () => {
  api().reply(400, { error: { message: "Too long", code: "context_length_exceeded" } });
  expect((await complete()).outcome).toBe("impossible");
  api()
    .times(4)
    .reply(429, { error: { message: "Slow down" } }, { "retry-after-ms": "1" });
  await expect(complete()).rejects.toThrow(/rate limit \(429\)/);
  streams({ content: "{" }, null);
  await expect(complete()).rejects.toThrow(Suspended);
});

test("a spent quota is told from a rate limit", async () => {
  api()
    .times(4)
    .reply(429, { error: { message: "Check your plan", code: "insufficient_quota" } }, { "retry-after-ms": "1" });
  await expect(complete()).rejects.toSatisfy(
    (error) => error.constructor === UserError && /is spent/.test(error.message),
  );
});

test("constraints that Azure refuses are sent as words, and fields with their names stay", async () => {
  streams({ content: "{}" }, "stop");
  const pattern = z.string().min(1).regex(/^T-/).describe("An id.");
  await complete({ schema: z.object({ pattern, scores: z.array(z.number().max(1).nullable()).max(3) }) });
  expect(sent.response_format.json_schema.schema.properties).toEqual({
    pattern: { type: "string", description: "An id. (minLength: 1, pattern: ^T-)" },
    scores: {
      type: "array",
      description: "(maxItems: 3)",
      items: { anyOf: [{ type: "number", description: "(maximum: 1)" }, { type: "null" }] },
    },
  });
});

test("tiers may mix providers, and a tier without a model says which setting it needs", async () => {
  streams({ content: "{}" }, "stop");
  await complete({ model: "openai:llama3:8b" }, { ANTHROPIC_API_KEY: "unused" });
  expect(sent.model).toBe("llama3:8b");
  await expect(complete({ model: "anthropic:big" })).rejects.toThrow(/ANTHROPIC_API_KEY is not set/);
  await expect(complete({ model: "" })).rejects.toThrow(/OPENAI_MODEL, or `model.frugal`/);
});
