import { z } from "zod";
import type { Reading } from "../core/problem.ts";
import { parseJson } from "./json.ts";

const location = z.object({
  uri: z.string().optional(),
  uriBaseId: z.string().optional(),
  index: z.number().optional(),
});
const rule = z.object({
  id: z.string().optional(),
  defaultConfiguration: z.object({ level: z.string().optional() }).optional(),
  messageStrings: z.record(z.string(), z.object({ text: z.string().optional() })).optional(),
});
const result = z.object({
  ruleId: z.string().optional(),
  ruleIndex: z.number().optional(),
  kind: z.string().default("fail"),
  level: z.string().optional(),
  baselineState: z.string().optional(),
  message: z
    .object({ text: z.string().optional(), id: z.string().optional(), arguments: z.array(z.string()).default([]) })
    .optional(),
  suppressions: z.array(z.object({ status: z.string().optional() })).nullish(),
  locations: z
    .array(
      z.object({
        physicalLocation: z
          .object({
            artifactLocation: location.optional(),
            region: z.object({ startLine: z.number().optional() }).optional(),
          })
          .optional(),
      }),
    )
    .default([]),
});
const run = z.object({
  tool: z.object({
    driver: z.object({ name: z.string(), rules: z.array(rule).default([]) }),
    extensions: z.array(z.object({ rules: z.array(rule).default([]) })).default([]),
  }),
  invocations: z.array(z.object({ executionSuccessful: z.boolean().default(true) })).default([]),
  originalUriBaseIds: z.record(z.string(), location).default({}),
  artifacts: z.array(z.object({ location: location.optional() })).default([]),
  results: z.array(result).nullish(),
});

type Run = z.infer<typeof run>;

export type SarifResult = {
  readonly rule: string;
  readonly level: string;
  readonly message: string;
  readonly uri: string | undefined;
  readonly line: number | undefined;
  /** Suppressed, no longer present, or not a failure at all. */
  readonly isSettled: boolean;
};

export type Sarif = {
  readonly tools: readonly string[];
  readonly results: readonly SarifResult[];
  /** A log can be valid and still say that a tool did not run to its end, and then no results is no good news. */
  readonly isFinished: boolean;
};

export function readSarif(text: string): Reading<Sarif> {
  const { value, problems } = parseJson(text, z.object({ runs: z.array(run).nullable() }));
  if (!value) return { value, problems };
  const runs = value.runs ?? [];
  const isFinished =
    runs.length > 0 &&
    runs.every(({ results, invocations }) => results && invocations.every((call) => call.executionSuccessful));
  return {
    value: { tools: runs.map(({ tool }) => tool.driver.name), results: runs.flatMap(resultsOf), isFinished },
    problems: [],
  };
}

function resultsOf(of: Run): SarifResult[] {
  const rules = [...of.tool.driver.rules, ...of.tool.extensions.flatMap((extension) => extension.rules)];
  const byId = new Map(rules.toReversed().map((described) => [described.id, described]));
  return (of.results ?? []).map(
    ({ ruleId, ruleIndex = -1, kind, level, baselineState, message, suppressions, locations }) => {
      const described = of.tool.driver.rules[ruleIndex] ?? byId.get(ruleId);
      const template = message?.text ?? described?.messageStrings?.[message?.id ?? ""]?.text ?? "";
      const { artifactLocation, region } = locations[0]?.physicalLocation ?? {};
      const isSuppressed =
        !!suppressions?.length && suppressions.every(({ status = "accepted" }) => status === "accepted");
      return {
        rule: ruleId ?? described?.id ?? "",
        level: level ?? (kind === "fail" ? (described?.defaultConfiguration?.level ?? "warning") : "none"),
        message: template.replace(
          /\{(\d+)\}/g,
          (placeholder, index) => message?.arguments[Number(index)] ?? placeholder,
        ),
        uri: uriOf(
          artifactLocation?.uri === undefined
            ? of.artifacts[artifactLocation?.index ?? -1]?.location
            : artifactLocation,
          of,
        ),
        line: region?.startLine,
        isSettled: isSuppressed || kind !== "fail" || baselineState === "absent",
      };
    },
  );
}

function uriOf(place: z.infer<typeof location> | undefined, of: Run, depth = 0): string | undefined {
  if (place?.uri === undefined || depth > 10) return undefined;
  return (uriOf(of.originalUriBaseIds[place.uriBaseId ?? ""], of, depth + 1) ?? "") + place.uri;
}
