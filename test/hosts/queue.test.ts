import { memoryQueue } from "../../src/hosts/app/queue/memory.ts";
import { describeQueue } from "../support/queue-contract.ts";

describeQueue(async (handle) => memoryQueue(handle));
