import type { Repo } from "../core/repo.ts";
import type { RoleAgent } from "../core/role.ts";
import type { Ask } from "../core/step.ts";
import type { Config } from "./schema.ts";

/** All that a stage can reach beyond its facts. None of it writes. */
export type Ports = {
  readonly ask: Ask;
  readonly usesModel: boolean;
  /** The base branch. */
  readonly repo: Repo;
  readonly config: Config;
  readonly now: Date;
  /** What the item has spent so far, this pass included. */
  tokensSpent(): number;
  /** The same, with `rules` to answer. */
  withoutModel(): Ports;
  roles(): Promise<readonly RoleAgent[]>;
};
