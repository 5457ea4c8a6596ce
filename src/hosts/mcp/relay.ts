import { z } from "zod";
import { Suspended, UserError } from "../../core/errors.ts";
import type { Completion, Provider, Request } from "../../model/provider.ts";

type Question = { readonly request: Request; answer(completion: Completion): void; drop(reason: Error): void };

/** Makes the caller the model. Work runs until it has a question, and waits there until that is answered. */
export function createRelay() {
  const questions: Question[] = [];
  let work: Promise<string> = Promise.resolve("");
  let onQuestion = () => {};

  const provider: Provider = (request) =>
    new Promise((answer, drop) => {
      questions.push({ request, answer, drop });
      onQuestion();
    });
  const next = async (): Promise<string> => {
    const asked = new Promise<void>((resolve) => {
      onQuestion = resolve;
    });
    const result = questions.length === 0 ? await Promise.race([work, asked]) : undefined;
    const [question] = questions;
    return question ? promptFor(question.request) : (result ?? "");
  };
  /** The work ends as it does when a provider fails, keeping the answers that it has. */
  const abandon = async () => {
    onQuestion = () => {
      for (const { drop } of questions.splice(0)) drop(new Suspended("The coding agent left this step unanswered."));
    };
    onQuestion();
    await work.catch(() => {});
  };

  return {
    abandon,
    /** Resolves to the first question, or to the result if there is none. */
    async begin(task: (provider: Provider) => Promise<string>): Promise<string> {
      await abandon();
      onQuestion = () => {};
      work = task(provider);
      work.catch(() => {});
      return next();
    },
    async answer(text: string): Promise<string> {
      const question = questions.shift();
      if (!question) throw new UserError("No step awaits an answer. Call another tool first.");
      question.answer({ outcome: "answered", text, tokens: 0 });
      return next();
    },
  };
}

function promptFor({ skill, instructions, prompt, schema }: Request): string {
  const format = `Call \`answer\` with JSON that follows this schema:\n${JSON.stringify(z.toJSONSchema(schema))}`;
  return [`Step: ${skill}. Answer it yourself, from its input alone.`, instructions, prompt, format].join(
    "\n\n---\n\n",
  );
}
