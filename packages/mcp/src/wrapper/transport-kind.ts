import { createHash } from "node:crypto";
import type { McpTransport } from "./types.js";

/** Whether it answers HTTP requests. Like the SDK, we go by a transport's members, since we import no class. */
export function servesHttp(transport: McpTransport): boolean {
  return "handleRequest" in transport || "handleMessage" in transport;
}

/** Whether it has a session only while it has a session id. Any other transport is one session from start to close. */
export function isHttp(transport: McpTransport): boolean {
  return servesHttp(transport) || "terminateSession" in transport;
}

/** Whether it is a server on this process's standard input. In SDK 1 that does not close when the input ends. */
export function servesStdio(transport: McpTransport): boolean {
  return "_stdin" in transport;
}

/** Whoever knows a live session's `Mcp-Session-Id` may be able to use it, so the trail has a digest instead. */
export function sessionIdOf(mcpSessionId: string): string {
  return createHash("sha256").update(mcpSessionId).digest("hex").slice(0, 32);
}
