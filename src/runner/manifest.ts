import { z } from "zod";
import { parseJson } from "../evidence/json.ts";

const names = z.record(z.string(), z.string()).default({});

const manifestSchema = z.looseObject({ scripts: names, dependencies: names, devDependencies: names });

export type Manifest = z.infer<typeof manifestSchema>;

/** A `package.json`. One that is missing or broken has no scripts, and npm says why when it is run. */
export function readManifest(text: string | undefined): Manifest {
  return parseJson(text ?? "{}", manifestSchema).value ?? manifestSchema.parse({});
}
