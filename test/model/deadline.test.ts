import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { Suspended } from "../../src/core/errors.ts";
import { chooseProvider } from "../../src/model/choose-provider.ts";

const REQUEST = { skill: "explorer", model: "small", instructions: "Pick.", prompt: "Input", schema: z.object({}) };

test.each([
  ["anthropic", "after its headers"],
  ["anthropic", "before its headers"],
  ["openai", "after its headers"],
  ["openai", "before its headers"],
  ["openai", "in a wait to retry"],
])("a call to %s that stalls %s ends at its deadline", async (provider, when) => {
  const server = createServer((_, response) => {
    if (when.endsWith("retry")) response.writeHead(429, { "retry-after": "86400" }).end();
    if (when.startsWith("after")) response.writeHead(200, { "content-type": "text/event-stream" }).write(": ping\n\n");
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const environment = { ANTHROPIC_API_KEY: "k", ANTHROPIC_BASE_URL: url, OPENAI_BASE_URL: url };

  const ask = await chooseProvider({ ...environment, MODEL_TIMEOUT_SECONDS: "0.5" }, { provider });
  await expect(ask(REQUEST)).rejects.toStrictEqual(
    new Suspended("The model's answer was not complete after 0.5 seconds."),
  );
});

test.each(["0", "ten", "1e9"])("a deadline of %s is refused", async (seconds) => {
  await expect(chooseProvider({ ANTHROPIC_API_KEY: "k", MODEL_TIMEOUT_SECONDS: seconds })).rejects.toThrow(
    /must be a number/,
  );
});
