import { setTimeout as delay } from "node:timers/promises";
import type { PacedRecorder } from "@audit-record/recorder";
import type { SessionEnding } from "../session/events.js";
import { type Connection, connect } from "./connect.js";
import { programName, type ServerExit, type ServerProcess, startServer } from "./server-process.js";
import { type ObserverOptions, StdioObserver } from "./stdio-observer.js";

const FORWARDED_SIGNALS: readonly NodeJS.Signals[] =
  process.platform === "win32"
    ? ["SIGINT", "SIGTERM", "SIGBREAK"]
    : ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2"];
/** How long to wait on a pipe that may never finish, once the server has exited or the proxy has been told to stop. */
const GRACE_MS = 500;
/** How often to check whether a process that the server left running still reads its input. */
const PROBE_MS = 50;
/** At the end of the session, how long to wait for a store that makes no progress. */
const STORE_IDLE_MS = 5000;
/** When to call `onSlowClose`. The SDKs' clients kill a server that is still running after four seconds. */
const SLOW_CLOSE_MS = 1000;

export interface ProxyOptions extends ObserverOptions {
  recorder: PacedRecorder;
  /** Called if the store still lacks `pending` events a second after the session's end. */
  onSlowClose?: ((pending: number) => void) | undefined;
  /** The server's environment. It is given none of the `AUDIT_RECORD_*` variables. */
  env: NodeJS.ProcessEnv;
}

/**
 * Runs a server on this process's standard streams and signals, and records its session. A call is given to the
 * recorder before the server can read the end of it. The recorder is closed when the session ends.
 *
 * @throws `cannot-start`, once the session has been recorded as `not started`.
 */
export async function runProxy(program: string, args: readonly string[], options: ProxyOptions): Promise<ServerExit> {
  let server: ServerProcess | undefined;
  const stop = new AbortController();
  const stopped = new Promise((resolve) => stop.signal.addEventListener("abort", resolve));
  function forward(signal: NodeJS.Signals): void {
    server?.kill(signal);
    if (!signal.startsWith("SIGUSR")) stop.abort();
  }

  // The handlers are installed first, so that a signal sent the moment that the server is up does not kill the proxy.
  for (const signal of FORWARDED_SIGNALS) process.on(signal, forward);
  const observer = new StdioObserver(programName(program), options);
  let exit: ServerExit | undefined;
  let relays: Connection | undefined;
  try {
    server = await startServer(program, args, options.env);
    relays = connect(server, observer, options);
    passOnEndOfOutput(server, relays);
    exit = await server.exited;
    await waitForSuccessor(exit, relays, observer, stop.signal);
    return exit;
  } finally {
    if (relays) process.stdin.destroy();
    server?.input.destroy();
    await relays?.output.readLeftovers(GRACE_MS);
    await relays?.gate?.close();
    observer.close(exit === undefined ? "not started" : describeExit(exit));
    await closeRecorder(options);
    // A slow client gets every byte, but one that told the proxy to stop may have given up reading.
    await Promise.race([relays?.output.delivered(), stopped.then(() => delay(GRACE_MS))]);
    for (const signal of FORWARDED_SIGNALS) process.off(signal, forward);
  }
}

/** A client may take the end of output for the proxy's exit, so it is passed on only if the server lives on. */
function passOnEndOfOutput(server: ServerProcess, { output }: Connection): void {
  void output.ended.then(async () => {
    const exited = server.exited.then(() => true).catch(() => true);
    if (!(await Promise.race([exited, delay(GRACE_MS, false, { ref: false })]))) process.stdout.end();
  });
}

/**
 * A launcher may exit and leave its child to serve on the same pipes. This waits for as long as such a successor is
 * serving. A process that merely inherited the output, as a background job does, is not waited for.
 */
async function waitForSuccessor(
  exit: ServerExit,
  { input, output }: Connection,
  observer: StdioObserver,
  stop: AbortSignal,
): Promise<void> {
  let successorIsLikely = exit.code === 0;
  while (!output.hasEnded && !stop.aborted && !input.readerGone) {
    // Once the input has ended it cannot be probed, so a successor is waited for only while it owes an answer.
    if (input.hasEnded && !(successorIsLikely && observer.awaitsAnswers)) return;
    input.probeReader();
    await delay(PROBE_MS);
    successorIsLikely = true;
  }
}

/** Closes the recorder, waiting only for as long as the store makes progress. */
export async function closeRecorder({ recorder, onSlowClose }: Omit<ProxyOptions, "env">): Promise<void> {
  const timer = setTimeout(() => {
    const { pending } = recorder.counters;
    if (pending > 0) onSlowClose?.(pending);
  }, SLOW_CLOSE_MS);
  await recorder.close({ idleTimeoutMs: STORE_IDLE_MS });
  clearTimeout(timer);
}

function describeExit({ code, signal }: ServerExit): SessionEnding {
  return signal === null ? `exit ${code as number}` : `signal ${signal}`;
}
