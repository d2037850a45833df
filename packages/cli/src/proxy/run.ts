import { parseUpstream, runProxy, type ServerExit } from "@audit-record/mcp/internal";
import { reportFailure } from "../exit.js";
import type { Invocation } from "../io.js";
import { exitAs } from "./exit-as.js";
import { checkCombination, headersFromEnvironment, type ProxyFlags } from "./flags.js";
import { startRecording } from "./recording.js";

/** Runs the `proxy` command, and ends this process as the server ended. A mistake in the flags throws before that. */
export async function proxy(io: Invocation, command: string[], flags: ProxyFlags): Promise<number> {
  checkCombination(command, flags);
  if (flags.url === undefined) return exitAs(io, await proxyCommand(io, command, flags));
  const upstream = parseUpstream(flags.url, headersFromEnvironment(io, flags));
  if (flags.listen === undefined) return exitAs(io, await (await import("./bridge.js")).bridge(io, upstream, flags));
  return exitAs(io, await (await import("./http.js")).reverseProxy(io, upstream, flags.listen, flags));
}

async function proxyCommand(io: Invocation, [program = "", ...args]: string[], flags: ProxyFlags): Promise<ServerExit> {
  const options = await startRecording(io, flags);
  return runProxy(program, args, options).catch((error) => ({ code: reportFailure(io, error), signal: null }));
}
