import { once } from "node:events";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { createMcpServer } from "../mcp/server.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";

export async function mcp(version: string): Promise<ExitCode> {
  const { server, close } = createMcpServer(version);
  await server.connect(new StdioServerTransport());
  await once(process.stdin, "end");
  await server.close();
  await close();
  return EXIT.fine;
}
