import type { Runner } from "../../runner.ts";
import { moduleIn, scriptIn } from "./interpreter.ts";
import { unittest } from "./unittest.ts";

export const django: Runner = {
  ...unittest,
  name: "Django",
  programIn(command) {
    const length = moduleIn(command, /^django$/) ?? scriptIn(command, /^(?:manage|django-admin)$/);
    return length !== undefined && command[length] === "test" ? length + 1 : undefined;
  },
};
