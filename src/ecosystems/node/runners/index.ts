import { ava } from "./ava.ts";
import { jest } from "./jest.ts";
import { mocha } from "./mocha.ts";
import type { NodeRunner } from "./node-runner.ts";
import { nodeTest } from "./node-test.ts";
import { tap } from "./tap.ts";
import { tape } from "./tape.ts";
import { uvu } from "./uvu.ts";
import { vitest } from "./vitest.ts";

export const RUNNERS: readonly NodeRunner[] = [vitest, jest, mocha, ava, tap, tape, uvu, nodeTest];
