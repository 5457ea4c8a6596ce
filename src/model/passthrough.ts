import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { Suspended } from "../core/errors.ts";
import type { Provider } from "./provider.ts";

/**
 * The caller is the model. Each question is left in the folder as `NAME.prompt.md`, and its answer is read from
 * `NAME.json`. An answer called `SKILL.1.json`, `SKILL.2.json` and so on stands for that skill's first, second…
 * question, however it is worded, which suits answers that are kept for tests.
 */
export function passthroughProvider(folder: string): Provider {
  const questions = new Map<string, string[]>();
  const read = (name: string) =>
    readFile(join(folder, `${name}.json`)).then(
      (bytes) => new TextDecoder().decode(bytes),
      () => undefined,
    );

  return async ({ skill, key, instructions, prompt, schema }) => {
    const keys = [...new Set([...(questions.get(skill) ?? []), key])];
    questions.set(skill, keys);
    const name = `${skill}-${key.slice(0, 8)}`;
    const text = (await read(name)) ?? (await read(`${skill}.${keys.indexOf(key) + 1}`));
    if (text !== undefined) return { outcome: "answered", text, tokens: 0 };

    const format = `Answer with JSON alone, following this schema:\n${JSON.stringify(z.toJSONSchema(schema))}`;
    await makeAnswersFolder(folder);
    await writeFile(join(folder, `${name}.prompt.md`), `${[instructions, prompt, format].join("\n\n---\n\n")}\n`);
    throw new Suspended(
      `An answer is needed. Read ${join(folder, `${name}.prompt.md`)}, write ${join(folder, `${name}.json`)}, and run this again.`,
    );
  };
}

/** Inside a repository its files would otherwise be part of the next question, which would then never stay the same. */
export async function makeAnswersFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, ".gitignore"), ".gitignore\n*.prompt.md\n*-????????.json\n", { flag: "wx" }).catch(
    () => {},
  );
}
