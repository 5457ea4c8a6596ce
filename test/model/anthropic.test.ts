import nock from "nock";
import { afterEach, beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { DEFAULT_CONFIG } from "../../src/config/read.ts";
import { NeedsPerson, Suspended, UserError } from "../../src/core/errors.ts";
import { createPorts } from "../../src/model/ask.ts";
import { chooseProvider } from "../../src/model/choose-provider.ts";
import { memoryRepo } from "../support/memory-repo.ts";

const step = {
  skill: "explorer",
  schema: z.object({ files: z.array(z.string()).max(2) }),
  verify: ({ files }) =>
    files.filter((path) => path !== "a.js").map((path) => ({ message: `there is no file ${path}` })),
  byRules: () => ({ files: ["by-rules.js"] }),
};
const GOOD = '{"files":["a.js"]}';

function streamOf(text, stop_reason) {
  const usage = { input_tokens: 100, cache_creation_input_tokens: 20, cache_read_input_tokens: 3, output_tokens: 1 };
  const message = {
    id: "msg_1",
    type: "message",
    role: "assistant",
    model: "claude-haiku-5-5",
    content: [],
    stop_reason: null,
    stop_sequence: null,
    usage,
  };
  const stop_details = stop_reason === "refusal" ? { type: "refusal", category: null, explanation: null } : null;
  return eventsOf([
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: { type: "thinking", thinking: "", signature: "" } },
    { type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking: "Let me see." } },
    { type: "content_block_stop", index: 0 },
    { type: "content_block_start", index: 1, content_block: { type: "text", text: "" } },
    { type: "ping" },
    ...[text.slice(0, 5), text.slice(5)].map((part) => ({
      type: "content_block_delta",
      index: 1,
      delta: { type: "text_delta", text: part },
    })),
    { type: "content_block_stop", index: 1 },
    { type: "message_delta", delta: { stop_reason, stop_sequence: null, stop_details }, usage: { output_tokens: 7 } },
    { type: "message_stop" },
  ]);
}

const eventsOf = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");

let requests = [];
const api = () =>
  nock("https://api.anthropic.com", { reqheaders: { authorization: "Bearer test-key" } }).post("/v1/messages", (body) =>
    requests.push(body),
  );
const streams = (body) => api().reply(200, body, { "content-type": "text/event-stream" });
const replies = (text, stopReason = "end_turn") => streams(streamOf(text, stopReason));
const fails = (times, status, type, message = "No.", details = undefined) =>
  api()
    .times(times)
    .reply(
      status,
      { type: "error", error: { type, message, details }, request_id: "req_1" },
      { "retry-after-ms": "1" },
    );

async function ask(calls = [], environment = {}) {
  const provider = await chooseProvider({ ANTHROPIC_API_KEY: "test-key", ...environment });
  const records = { thread: { posts: [], remarks: [] }, journal: calls };
  return createPorts({ provider, config: DEFAULT_CONFIG, repo: memoryRepo({}), records }).ask(step, { goal: "x" });
}

beforeAll(() => nock.disableNetConnect());
afterEach(() => {
  const unused = nock.pendingMocks();
  nock.cleanAll();
  requests = [];
  expect(unused).toEqual([]);
});

test("a step is streamed to its tier's model, with its schema and a cached skill, and all tokens count", async () => {
  replies(GOOD);
  const calls = [];
  expect(await ask(calls)).toEqual({ files: ["a.js"] });
  expect(calls).toMatchObject([{ subject: "explorer", tokens: 130 }]);
  expect(requests[0]).toEqual({
    model: "claude-haiku-5-5",
    max_tokens: 32_000,
    stream: true,
    system: [
      { type: "text", text: expect.stringContaining("Find the functions"), cache_control: { type: "ephemeral" } },
    ],
    messages: [{ role: "user", content: expect.stringContaining("goal: x") }],
    output_config: {
      format: {
        type: "json_schema",
        schema: expect.objectContaining({ required: ["files"], additionalProperties: false }),
      },
    },
  });
});

test.each([
  ['{"files":["a', "max_tokens", /cut off/],
  ["{}", "schema_enforcement_failed", /did not follow the schema/],
  [GOOD, "stop_sequence", /ended early/],
  [GOOD, "tool_use", /ended early/],
  [GOOD, "pause_turn", /ended early/],
  ["Sure!", "end_turn", /not JSON/],
  ['{"files":["a.js","a.js","a.js"]}', "end_turn", /files: Too big/],
  ['{"files":["invented.js"]}', "end_turn", /there is no file invented.js/],
])("%s with %s is tried once more, with the reason", async (text, stopReason, reason) => {
  replies(text, stopReason);
  replies(GOOD);
  expect(await ask()).toEqual({ files: ["a.js"] });
  expect(requests.at(-1).messages[0].content).toMatch(reason);
});

test("only an answer that was cut off gets more room", async () => {
  for (const stopReason of ["max_tokens", "end_turn"]) {
    replies("{", stopReason);
    replies(GOOD);
    await ask();
  }
  expect(requests.map(({ max_tokens }) => max_tokens)).toEqual([32_000, 64_000, 32_000, 32_000]);
});

test("a key for several workspaces names one", async () => {
  api()
    .matchHeader("anthropic-workspace-id", "wrkspc_1")
    .reply(200, streamOf(GOOD, "end_turn"), { "content-type": "text/event-stream" });
  expect(await ask([], { ANTHROPIC_WORKSPACE_ID: " wrkspc_1\n" })).toEqual({ files: ["a.js"] });
});

test("two bad answers call a person, and both are paid for", async () => {
  replies("{", "max_tokens");
  replies("{", "max_tokens");
  const calls = [];
  await expect(ask(calls)).rejects.toThrow(NeedsPerson);
  expect(calls.map(({ tokens }) => tokens)).toEqual([130, 130]);
});

test.each([
  ["refusal", /refused/],
  ["model_context_window_exceeded", /context window/],
])("%s calls a person at once", async (stopReason, reason) => {
  replies("", stopReason);
  await expect(ask()).rejects.toMatchObject({ escalation: { evidence: [expect.stringMatching(reason)] } });
});

test("a prompt that is too long calls a person at once", async () => {
  fails(1, 400, "invalid_request_error", "prompt is too long: 300000 tokens > 200000 maximum");
  await expect(ask()).rejects.toThrow(NeedsPerson);
});

test.each([
  [429, "rate_limit_error"],
  [529, "overloaded_error"],
])("a passing %i is waited out", async (status, type) => {
  fails(2, status, type);
  replies(GOOD);
  expect(await ask()).toEqual({ files: ["a.js"] });
});

test.each([
  [4, 429, "rate_limit_error", /rate limit/],
  [4, 529, "overloaded_error", /overloaded/],
  [4, 500, "api_error", /answered 500: No\./],
])("%i × %i suspends the pass, and never falls back to rules", async (times, status, type, cause) => {
  fails(times, status, type);
  await expect(ask()).rejects.toSatisfy((error) => error instanceof Suspended && cause.test(error.message));
});

test.each([
  [1, 401, "authentication_error", /refused the key in ANTHROPIC_API_KEY/],
  [1, 404, "not_found_error", /no model called claude-haiku-5-5/],
  [1, 400, "invalid_request_error", /answered 400: No\./],
  [1, 402, "billing_error", /is spent/],
  [4, 429, "rate_limit_error", /is spent/, { error_code: "enforced_spend_limit_reached" }],
])("%i × %i is for a person to mend, and is not waited out", async (times, status, type, cause, details) => {
  fails(times, status, type, "No.", details);
  await expect(ask()).rejects.toSatisfy((error) => error.constructor === UserError && cause.test(error.message));
});

test.each([
  ["an error event", eventsOf([{ type: "error", error: { type: "overloaded_error", message: "Overloaded" } }])],
  ["a stream that breaks off", streamOf(GOOD, "end_turn").split("event: message_delta")[0]],
])("%s suspends the pass", async (_, body) => {
  streams(body);
  await expect(ask()).rejects.toThrow(Suspended);
});

test("the provider follows the environment, and a missing key is an error", async () => {
  expect(await chooseProvider({})).toBeUndefined();
  expect(await chooseProvider({ THROUGHLINE_PROVIDER: "rules", ANTHROPIC_API_KEY: "k" })).toBeUndefined();
  await expect(chooseProvider({ THROUGHLINE_PROVIDER: "anthropic" })).rejects.toThrow(/ANTHROPIC_API_KEY is not set/);
  await expect(chooseProvider({ THROUGHLINE_PROVIDER: "magic" })).rejects.toThrow(/Unknown provider "magic"/);
});
