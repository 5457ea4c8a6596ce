import { scriptedModel } from "./scripted-model.js";
import { createWorld, ONE_TASK_ISSUE, VAGUE_ISSUE } from "./world.ts";

export async function underContract(options) {
  const world = await createWorld(options);
  return { world, closes: `Closes #${await world.underContract(ONE_TASK_ISSUE)}` };
}

/** The same, drafted by a scripted model whose calls so far are forgotten. */
export async function withModel(overrides, options) {
  const provider = scriptedModel(overrides);
  const world = await createWorld({ provider, ...options });
  const goal = await world.start(VAGUE_ISSUE);
  await world.reporter.comment(goal, "1a");
  await world.admin.merge(world.specPull(goal));
  provider.calls.length = 0;
  return { world, provider, closes: `Closes #${goal}` };
}
