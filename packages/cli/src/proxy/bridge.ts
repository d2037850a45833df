import { runBridge, type ServerExit, type Upstream } from "@audit-record/mcp/internal";
import type { Invocation } from "../io.js";
import type { ProxyFlags } from "./flags.js";
import { startRecording } from "./recording.js";

/** Runs `proxy --url` without `--listen`: stdio to the host, and Streamable HTTP to the server. */
export async function bridge(io: Invocation, upstream: Upstream, flags: ProxyFlags): Promise<ServerExit> {
  return runBridge(upstream, await startRecording(io, flags));
}
