import { setTimeout as delay } from "node:timers/promises";
import { type EventSink, EventWriter } from "../events/event-writer.js";
import { Bursts } from "./bursts.js";
import { Relay } from "./relay.js";
import { programName, type ServerProcess, startServer } from "./server-process.js";
import { type SessionOptions, StdioSession } from "./stdio-session.js";

const SIGNALS: readonly NodeJS.Signals[] =
  process.platform === "win32"
    ? ["SIGINT", "SIGTERM", "SIGBREAK"]
    : ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2"];
/** How long to wait on a pipe that may never finish, once the server has exited or we have been told to stop. */
const GRACE_MS = 500;

export interface ProxyOptions extends SessionOptions {
  recorder: EventSink;
  /** Asked after each chunk from the client. No more is read until the promise, if there is one, resolves. */
  holdInput(): Promise<void> | undefined;
  /** Called once the session's last event has been given to the recorder. The proxy waits for it. */
  onSessionEnd(): Promise<void>;
}

/** How the server ended: one of the two is null. */
export interface ServerExit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

/** Runs a server on this process's standard streams and signals, and records its session. */
export async function runProxy(program: string, args: readonly string[], options: ProxyOptions): Promise<ServerExit> {
  let server: ServerProcess | undefined;
  let onStop: (() => void) | undefined;
  const stopped = new Promise<void>((resolve) => {
    onStop = resolve;
  });
  function passOn(signal: NodeJS.Signals): void {
    server?.kill(signal);
    if (!signal.startsWith("SIGUSR")) onStop?.();
  }

  // Listening comes first: a signal sent the moment that the server is up must not kill us instead.
  for (const signal of SIGNALS) process.on(signal, passOn);
  try {
    server = await startServer(program, args);
    const session = new StdioSession(new EventWriter(options.recorder), programName(program), options);
    const { exit, output } = await relayUntilExit(server, session, options.holdInput);
    session.close();
    await options.onSessionEnd();
    // A slow client gets every byte. One that asked us to stop may have given up reading.
    await Promise.race([output.delivered(), stopped.then(() => delay(GRACE_MS))]);
    return exit;
  } finally {
    for (const signal of SIGNALS) process.off(signal, passOn);
  }
}

async function relayUntilExit(
  server: ServerProcess,
  session: StdioSession,
  holdInput: ProxyOptions["holdInput"],
): Promise<{ exit: ServerExit; output: Relay }> {
  const bursts = new Bursts();
  const input = new Relay(process.stdin, server.stdin, (chunk) => {
    bursts.add(() => session.fromClient(chunk), chunk.length);
    return holdInput();
  });
  const output = new Relay(server.stdout, process.stdout, (chunk) => {
    bursts.add(() => session.fromServer(chunk), chunk.length);
    return undefined;
  });
  let running = true;
  void input.ended.then(() => server.stdin.end());
  // A client may take the end of output for our exit, so it is passed on only if the server lives on.
  void output.ended.then(() => delay(GRACE_MS, undefined, { ref: false })).then(() => running && process.stdout.end());

  const exit = await new Promise<ServerExit>((resolve) => {
    // An error can now only be a signal that could not be sent, which leaves the server running.
    server.on("error", () => {}).once("exit", (code, signal) => resolve({ code, signal }));
  });
  running = false;
  process.stdin.destroy();
  await output.drain(GRACE_MS);
  bursts.flush();
  return { exit, output };
}
