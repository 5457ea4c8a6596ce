import { testFileMatcher } from "../../ecosystems/test-files.ts";
import { clip, inBackticks } from "../../thread/markdown.ts";
import type { Advice, AdviceInput } from "./advice.ts";

const isTestFile = testFileMatcher([]);

/** Each voice makes its move out of this pull request's own commits, tests and files. */
export function adviseByRules({ persona, shortfalls, met, attempts, changes }: AdviceInput): Advice {
  const { id = "", next = "", kind } = shortfalls[0] ?? {};
  const step = clip(next, 240);
  const target = kind === "check" ? `the ${id} step` : id;
  const times = `${attempts.filter(({ failing }) => failing.includes(id)).length} of ${attempts.length} attempts`;
  const source = changes.find(({ path }) => !isTestFile(path));
  const file = source ? inBackticks(clip(source.path, 120)) : "the code under test";
  const advice = (observation: string, move: string) => ({ observation, move, amendment: "" });

  switch (persona) {
    case undefined:
      return advice(
        `Pushing to find out has not settled ${target}.`,
        `Run \`throughline check\` on your own machine, which gives this same verdict, and push only when it clears ${target}. First ${step}.`,
      );
    case "Simplicity": {
      const clear = attempts.findLast(({ failing }) => !failing.includes(id));
      return clear
        ? advice(
            `At ${inBackticks(clear.commit.slice(0, 7))}, ${target} was not failing. A later change undid that.`,
            `Go back to that commit, and from there change one thing at a time, keeping ${target} clear after each.`,
          )
        : advice(
            `${times} have failed on ${target}, and the change touches ${changes.length} ${changes.length === 1 ? "file" : "files"}.`,
            `Take out of ${file} all that ${target} does not need, and then do one thing: ${step}.`,
          );
    }
    case "Reification":
      return advice(
        `${times} have failed on ${target}, so something is absent, and no edit of what is there will do.`,
        `Write down one input and the exact result that ${target} needs, and find the line of ${file} that should give it. If there is none, add it. Then ${step}.`,
      );
    case "Invariance": {
      const [model] = met;
      return model
        ? advice(
            `${model.id} is met: ${clip(model.basis, 200)}.`,
            `Copy what met ${model.id}, and change only the input and the expected result, to those of ${target}.`,
          )
        : advice(
            `Nothing here is met yet, so what works is on the base branch.`,
            `Find the nearest test of ${file} that passes there, copy its set-up whole, and then ${step}.`,
          );
    }
    case "Multistability":
      return advice(
        `${times} have failed on ${target}. The fault may be in how it is checked, and not in the code.`,
        `Work from the other end. Set aside the change to ${file}, write the smallest test of ${target}, and see it fail for the right reason. Only then bring code back.`,
      );
  }
}
