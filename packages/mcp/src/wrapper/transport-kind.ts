// Tells the SDKs' transports apart by their members, since this package imports neither SDK.
import type { McpTransport } from "./types.js";

/** Whether a transport answers HTTP requests. */
export function servesHttp(transport: McpTransport): boolean {
  return "handleRequest" in transport || "handleMessage" in transport;
}

/** Whether a transport is a Streamable HTTP client, the only kind that acts on a `resumptionToken`. */
export function isStreamableHttpClient(transport: McpTransport): boolean {
  return "terminateSession" in transport;
}

/** Whether a transport is an OAuth client. In SDK 1, these call their own `send` again after a 401 or 403. */
export function usesOAuth(transport: McpTransport): boolean {
  return "finishAuth" in transport;
}

/** Whether a transport has a session only while it has a session id. Any other is one session from start to close. */
export function isHttp(transport: McpTransport): boolean {
  return servesHttp(transport) || isStreamableHttpClient(transport);
}

/** Whether a transport serves this process's standard input. SDK 1 does not close it when the input ends. */
export function servesStdio(transport: McpTransport): boolean {
  return "_stdin" in transport;
}
