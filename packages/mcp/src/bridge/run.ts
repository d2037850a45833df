import { setTimeout as delay } from "node:timers/promises";
import type { Upstream } from "../http/upstream.js";
import { connect } from "../proxy/connect.js";
import { closeRecorder, type ProxyOptions } from "../proxy/run.js";
import type { ServerExit } from "../proxy/server-process.js";
import { StdioObserver } from "../proxy/stdio-observer.js";
import { RemoteServer } from "./remote-server.js";

const STOP_SIGNALS: readonly NodeJS.Signals[] = ["SIGHUP", "SIGINT", "SIGTERM"];
/** How long to wait for a host that may have stopped reading, once it has signalled the bridge to stop. */
const GRACE_MS = 500;

/**
 * Speaks stdio on this process's standard streams and Streamable HTTP to a server, and records the session. A call is
 * given to the recorder before it is sent. The recorder is closed when the input ends or a signal stops the bridge.
 */
export async function runBridge(upstream: Upstream, options: ProxyOptions): Promise<ServerExit> {
  const observer = new StdioObserver(upstream.name, { ...options, server: options.server ?? upstream.name });
  const server = new RemoteServer(upstream, {
    onFailedRequest: (request, disposition) => observer.abandon(request, disposition),
    onNotice: options.onNotice,
  });
  const { output, gate } = connect(
    { input: server.input, output: server.output, endpoint: upstream.url },
    observer,
    options,
  );

  let signal: NodeJS.Signals | null = null;
  const stop = new AbortController();
  const stopped = new Promise((resolve) => stop.signal.addEventListener("abort", resolve));
  function onSignal(name: NodeJS.Signals): void {
    signal ??= name;
    stop.abort();
  }
  for (const name of STOP_SIGNALS) process.on(name, onSignal);
  await Promise.race([output.ended, stopped]);

  process.stdin.destroy();
  await server.stop();
  await output.readLeftovers(GRACE_MS);
  await gate?.close();
  observer.close();
  await closeRecorder(options);
  await Promise.race([output.delivered(), stopped.then(() => delay(GRACE_MS))]);
  for (const name of STOP_SIGNALS) process.off(name, onSignal);
  return { code: signal === null ? 0 : null, signal };
}
