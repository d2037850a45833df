import type { ServerExit, Upstream } from "@audit-record/mcp/internal";
import type { Invocation } from "../io.js";
import type { ProxyFlags } from "./flags.js";

export function reverseProxy(
  _io: Invocation,
  _upstream: Upstream,
  _listen: string,
  _flags: ProxyFlags,
): Promise<ServerExit> {
  throw new Error("This kind of proxy is not built yet.");
}
