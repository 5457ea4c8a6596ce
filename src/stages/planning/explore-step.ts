import { z } from "zod";
import { outlineOf } from "../../core/repo.ts";
import type { Step } from "../../core/step.ts";
import { filesNamedIn } from "../../spec/relevant-files.ts";
import type { Spec } from "../../spec/types.ts";
import { lines } from "./spec-step.ts";

const MAX_FILES = 12;
const MAX_PATHS_SHOWN = 3_000;

type ExploreInput = {
  readonly spec: Spec;
  readonly paths: readonly string[];
  /** Names from the code that the issue mentions. */
  readonly names: readonly string[];
};

const schema = z.object({ files: lines.max(MAX_FILES) });

export const exploreStep: Step<ExploreInput, z.infer<typeof schema>> = {
  skill: "explorer",
  schema,
  show: ({ spec, paths, names }) => ({
    files: [...new Set([...outlineOf(paths, MAX_PATHS_SHOWN), ...filesNamedIn(spec.title, { names }, paths)])],
    spec,
  }),
  verify: ({ files }, { paths }) =>
    files.filter((path) => !paths.includes(path)).map((path) => ({ message: `there is no file ${path}` })),
  byRules: ({ spec, paths, names }) => ({ files: filesNamedIn(spec.title, { names }, paths) }),
};
