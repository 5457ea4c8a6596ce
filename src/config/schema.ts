import { z } from "zod";
import { AXES } from "../core/axes.ts";

export const CONFIG_PATH = ".github/throughline.yml";

const name = z.string().trim().min(1);
const share = z.number().min(0).max(1);
const count = z.number().int().positive();
const globs = z.union([z.array(name), name.transform((glob) => [glob])]);

const testCheck = z.union([
  name.transform((run) => ({ run, reports: [] as string[] })),
  z.strictObject({ run: name, reports: globs.default([]) }),
]);

const tool = z.union([
  name.transform((run) => ({ run, sarif: [] as string[] })),
  z.strictObject({ run: name, sarif: globs.default([]) }),
]);
const axes = z.union([z.array(z.enum(AXES)), z.enum(AXES).transform((axis) => [axis])]);

export const configSchema = z.object({
  baseBranch: name
    .optional()
    .describe("The branch that holds contracts and takes merges. By default the default branch."),
  implementer: name
    .optional()
    .describe("A workflow file to dispatch for each ready task, and for each failed attempt at one."),
  pullReport: z
    .union([z.enum(["advice", "binding", "off"]), z.literal(false).transform(() => "off" as const)])
    .default("advice")
    .describe("`advice`, `binding` or `off`. What the report on a pull request with no contract counts for."),
  shortPathUpTo: z
    .number()
    .int()
    .min(0)
    .default(2)
    .describe("A clear issue with up to so many criteria is offered the short path, and no spec. With 0, none is."),
  interview: z
    .object({
      ambiguityThreshold: share.default(0.2).describe("The interview ends at or below this ambiguity."),
      maxRounds: count.default(10).describe("Rounds of questions before a person is asked how to go on."),
    })
    .prefault({}),
  verdict: z
    .object({
      successThreshold: share.default(0.85).describe("The score that a pull request needs."),
      goalAlignmentThreshold: share
        .default(0.8)
        .describe("The share of changed source files that must be planned or justified."),
      challenges: z
        .boolean()
        .default(true)
        .describe("Whether a change that would pass is first put to tests that its author did not write."),
      minimumEvidence: z
        .enum(["proved", "supported"])
        .default("proved")
        .describe("With `supported`, a model's verified citations meet a criterion that no test proves."),
    })
    .prefault({}),
  requireContract: z
    .object({
      enabled: z.boolean().default(false).describe("Whether a pull request that closes no task or goal is refused."),
      exceptAuthors: globs
        .default([])
        .describe("Logins whose pull requests need no contract, such as `dependabot[bot]`."),
      exceptPaths: globs.default([]).describe("Globs. A pull request that changes nothing else needs no contract."),
    })
    .prefault({}),
  checks: z
    .object({
      lint: name.optional().describe("The lint command. Detected when absent."),
      build: name.optional().describe("The build command. Detected when absent."),
      test: testCheck
        .optional()
        .describe(
          "The test command, or `{ run, reports }` with the JUnit or TAP files that it writes. Detected when absent.",
        ),
      packages: z
        .array(
          z.strictObject({ path: name, lint: name.optional(), build: name.optional(), test: testCheck.optional() }),
        )
        .default([])
        .describe("A monorepo's packages, each as `{ path, lint, build, test }`. Detected when absent."),
      testFiles: globs
        .default([])
        .describe(
          "Globs for tests, fixtures and helpers that are taken for the product. With `!`, for the other way round.",
        ),
      mutants: z
        .number()
        .int()
        .min(0)
        .max(100)
        .default(8)
        .describe(
          "How many small faults may be put into the changed lines, to see if a test notices. 0 turns that off.",
        ),
      timeoutMinutes: z.number().positive().max(1440).default(20).describe("The time limit of each command."),
      workflow: name.default("throughline-checks.yml").describe("The workflow file whose evidence counts."),
    })
    .prefault({}),
  audit: z
    .object({
      tools: z
        .partialRecord(z.enum(AXES), tool)
        .default({})
        .describe("For an axis, a command or `{ run, sarif }`. Its findings in changed lines gate."),
      required: axes
        .default(["security"])
        .describe("The axes on which a model's findings gate. On the others they are advice."),
    })
    .prefault({}),
  model: z
    .object({
      frugal: name
        .optional()
        .describe(
          "The model of the frugal tier, as `NAME` or `PROVIDER:NAME`. By default `claude-haiku-5-5`, or `OPENAI_MODEL`.",
        ),
      standard: name
        .optional()
        .describe(
          "The model of the standard tier, as `NAME` or `PROVIDER:NAME`. By default `claude-sonnet-5-6`, or `OPENAI_MODEL`.",
        ),
      frontier: name
        .optional()
        .describe(
          "The model of the frontier tier, as `NAME` or `PROVIDER:NAME`. By default `claude-opus-5-6`, or `OPENAI_MODEL`.",
        ),
      tokenBudget: count
        .default(500_000)
        .describe("Tokens that a goal or a pull request may spend before a person is asked."),
    })
    .prefault({}),
});

export type Config = z.infer<typeof configSchema>;

export type Setting = { readonly path: readonly string[]; readonly schema: z.ZodType; readonly variable: string };

/** Every key, with the environment variable that overrides it. */
export const SETTINGS: readonly Setting[] = settingsOf(configSchema, []);

function settingsOf(schema: z.ZodType, path: string[]): Setting[] {
  const inner = schema instanceof z.ZodPrefault ? schema.unwrap() : schema;
  if (inner instanceof z.ZodObject) {
    return Object.entries(inner.shape).flatMap(([key, child]) => settingsOf(child, [...path, key]));
  }
  const variable = `THROUGHLINE_${path.join("_").replace(/[A-Z]/g, "_$&").toUpperCase()}`;
  return [{ path, schema, variable }];
}
