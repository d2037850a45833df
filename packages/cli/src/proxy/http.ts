import {
  closeRecorder,
  openIdentity,
  RebindingGuard,
  type ServerExit,
  startReverseProxy,
  type Upstream,
} from "@audit-record/mcp/internal";
import { expandPath } from "@audit-record/recorder/internal";
import { EXIT, reportFailure } from "../exit.js";
import type { Invocation } from "../io.js";
import { say, warn } from "../say.js";
import { type ProxyFlags, parseListenAddress } from "./flags.js";
import { startRecording } from "./recording.js";

const STOP_SIGNALS: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP"];

/** Runs a reverse proxy until a signal stops it. A mistake in the flags throws before the store is opened. */
export async function reverseProxy(
  io: Invocation,
  upstream: Upstream,
  listen: string,
  flags: ProxyFlags,
): Promise<ServerExit> {
  const { jwks, issuer = "", audience = "", principalClaim, allowHost = [], allowOrigin = [] } = flags;
  const address = parseListenAddress(listen);
  const guard = new RebindingGuard([address.host, ...allowHost], allowOrigin);
  const onNotice = (text: string): void => warn(io, text);
  const keys = jwks === undefined || jwks.includes("://") ? jwks : expandPath(jwks, io.env);
  const identify =
    keys === undefined ? undefined : await openIdentity({ jwks: keys, issuer, audience, principalClaim, onNotice });
  const recording = await startRecording(io, flags);
  if (Object.keys(upstream.headers).length > 0) {
    warn(io, "every client that can reach the proxy is served with the headers that you gave it for the server");
  }
  // The handlers stay, so that a second signal does not cut off the last records.
  const stopped = new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, resolve);
  });
  try {
    const proxy = await startReverseProxy({ ...recording, ...address, upstream, guard, identify });
    say(io, `listening on ${proxy.url}`);
    await stopped;
    await proxy.close();
    return { code: EXIT.pass, signal: null };
  } catch (error) {
    return { code: reportFailure(io, error), signal: null };
  } finally {
    await closeRecorder(recording);
  }
}
