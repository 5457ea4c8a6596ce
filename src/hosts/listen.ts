import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, UserError } from "../core/errors.ts";

/** Resolves to the port, which the system chooses when it is given as 0. */
export async function listenOn(server: Server, port: number, host: string): Promise<number> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new UserError(`Cannot listen on port ${port}: ${messageOf(error)}`);
  }
  return (server.address() as AddressInfo).port;
}
