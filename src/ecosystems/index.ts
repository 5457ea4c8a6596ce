import type { Ecosystem } from "./ecosystem.ts";
import { go } from "./go/index.ts";
import { jvm } from "./jvm/index.ts";
import { node } from "./node/index.ts";
import { python } from "./python/index.ts";
import { rust } from "./rust/index.ts";

/** Where a folder is a package of several, a lint or a build command in the config goes to the first. */
export const ECOSYSTEMS: readonly Ecosystem[] = [go, rust, jvm, python, node];
