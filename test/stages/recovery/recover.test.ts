import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_CONFIG } from "../../../src/config/read.ts";
import { createPorts } from "../../../src/model/ask.ts";
import { recover } from "../../../src/stages/recovery/index.ts";
import { decide, openEscalation } from "../../../src/thread/escalations.ts";
import { memoryRepo } from "../../support/memory-repo.ts";
import { memoryThread } from "../../support/memory-thread.ts";
import { scriptedModel } from "../../support/scripted-model.js";

const MAX_ATTEMPTS = 7;
const MAX_ADVICE = 5;

function stalledPull(answer) {
  const provider = answer && scriptedModel({ advisor: answer, "lateral-thinker": answer });
  const ports = createPorts({ provider, config: DEFAULT_CONFIG, repo: memoryRepo({}) });
  const pull = memoryThread();
  let pushes = 0;
  const judge = async (failing, patch = `+push ${++pushes}`) => {
    const shortfalls = failing.map((id) => ({
      id,
      kind: id === "test" ? "check" : "criterion",
      text: id,
      next: "mend it",
    }));
    const facts = {
      thread: pull.thread,
      commit: String(pushes).padStart(7, "0"),
      changes: [{ path: "src/a.js", patch }],
      isGreen: failing.length === 0,
      failure: failing.length > 0 ? { score: 0.5, shortfalls, met: [] } : undefined,
      mayAskModel: true,
      isAmendable: true,
    };
    const wanted = await recover(facts, ports);
    pull.apply(wanted);
    return wanted;
  };
  return {
    ...pull,
    provider,
    judge,
    advice: () => pull.thread.posts.find(({ record }) => record.key === "advice")?.text,
  };
}

let moves = 0;
const usable = ({ failing }) => ({ observation: `${failing[0].id} fails.`, move: `Move ${moves++}.`, amendment: "" });
const generic = () => ({ observation: "It fails.", move: "Try harder.", amendment: "" });

test.each([
  ["no model", undefined, 0],
  ["a model", usable, MAX_ADVICE],
  ["a model whose every answer is refused", generic, 2 * MAX_ADVICE],
])("with %s, any run of verdicts ends in success or with a person, at a bounded cost", async (_, answer, maxCalls) => {
  const verdicts = fc.array(fc.subarray(["AC-1", "AC-2", "AC-3", "security", "test"]), {
    minLength: 10,
    maxLength: 20,
  });
  await fc.assert(
    fc.asyncProperty(verdicts, async (sequence) => {
      const { thread, labels, provider, judge, apply } = stalledPull(answer);
      let failures = 0;
      for (const failing of sequence) {
        await judge(failing);
        failures = failing.length === 0 ? 0 : failures + 1;
        const call = openEscalation(thread);
        expect(call !== undefined).toBe(failures === MAX_ATTEMPTS);
        expect(labels.has("throughline:stuck")).toBe(failures >= 3);
        expect(provider?.calls.length ?? 0).toBeLessThanOrEqual(maxCalls);
        if (call) {
          expect(call.evidence[1].replace("Tried: ", "").split("; ").sort()).toEqual([
            "cut down and converge",
            "fill in the missing piece",
            "repeat what worked",
            "see it from another angle",
          ]);
          apply(decide(call, call.choices[0], "owner"));
          failures = 0;
        }
        if (failures === 0 && provider) provider.calls.length = 0;
      }
    }),
    { seed: 6, numRuns: 60 },
  );
});

test("a rebase is no attempt", async () => {
  const { judge } = stalledPull();
  await judge(["AC-1"], "@@ -1 +1 @@\n old context\n+same");
  expect((await judge(["AC-1"], "@@ -9 +9 @@\n new context\n+same")).filter(({ kind }) => kind === "comment")).toEqual(
    [],
  );
});

test("the tech lead speaks when a criterion fails twice, and not when a check does", async () => {
  const [criterion, check] = [stalledPull(usable), stalledPull(usable)];
  for (const _ of [1, 2]) await Promise.all([criterion.judge(["AC-1"]), check.judge(["test"])]);
  expect([criterion.provider.skills(), check.provider.skills()]).toEqual([["advisor"], []]);
});

test("advice that is not about this pull request gives way to the rules' own", async () => {
  const { judge, advice } = stalledPull(generic);
  for (const _ of [1, 2, 3]) await judge(["AC-2"]);
  expect(advice()).toContain("the exact result that AC-2 needs, and find the line of `src/a.js`");
  expect(advice()).not.toContain("Try harder");
});
