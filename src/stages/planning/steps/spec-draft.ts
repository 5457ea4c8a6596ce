import { z } from "zod";
import { KINDS, WEIGHTS } from "../../../core/events.ts";
import { line, lines } from "./lines.ts";

export const schema = z.object({
  goal: line,
  listed: z.array(z.object({ id: line, kind: z.enum(KINDS), weight: z.enum(WEIGHTS), leftOutBecause: z.string() })),
  criteria: z.array(z.object({ text: line, kind: z.enum(KINDS), weight: z.enum(WEIGHTS), source: z.number().int() })),
  inScope: lines,
  outOfScope: lines,
  constraints: lines,
  assumptions: lines,
  openPoints: lines,
  ontology: lines,
});

export type SpecDraft = z.infer<typeof schema>;
