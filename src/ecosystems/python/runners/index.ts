import { django } from "./django.ts";
import { doctest } from "./doctest.ts";
import { pytest } from "./pytest.ts";
import { unittest } from "./unittest.ts";

export const RUNNERS = [pytest, django, unittest, doctest];

/** Whether the first word starts a command that follows it. `uv pip install pytest` starts none. */
export function isWrapped([program = "", verb]: readonly string[]): boolean {
  return /^(?:env|xvfb-run|time)$/.test(program) || (/^(?:uv|poetry|pipenv|pdm|rye)$/.test(program) && verb === "run");
}
