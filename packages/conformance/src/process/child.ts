import { type ChildProcessWithoutNullStreams, spawnSync } from "node:child_process";
import { once } from "node:events";
import { AuditRecordError } from "@audit-record/core";
import { messageOf, quote } from "@audit-record/core/internal";
import spawn from "cross-spawn";
import { descendantsOf } from "./descendants.js";

/** A process under test, which takes along everything that it started when it ends. */
export interface Child {
  process: ChildProcessWithoutNullStreams;
  /** Settles when it has ended and its output has been read. */
  ended: Promise<Ending>;
  /** The last of its standard error. */
  diagnostics(): string;
  /** Closes its input. What it has started by then is ended with it, even if it exits first. */
  endInput(): void;
  kill(): Promise<Ending>;
}

interface Ending {
  status: number | null;
  signal: NodeJS.Signals | null;
}

const DIAGNOSTICS_LENGTH = 1000;
const DRAIN_MS = 1000;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
const WINDOWS = process.platform === "win32";
const cleanUps = new Set<() => void>();

export async function startChild(command: readonly string[], env = process.env): Promise<Child> {
  const [program = "", ...args] = command;
  let child: ChildProcessWithoutNullStreams;
  let forget = (): void => {};
  try {
    // A process group of its own, so that one signal reaches what a wrapper script has started.
    // cross-spawn can also start a batch file, such as `npx.cmd`, on Windows.
    child = spawn(program, args, { env, detached: !WINDOWS }) as ChildProcessWithoutNullStreams;
    forget = beforeExit(() => killTree(child.pid));
    await once(child, "spawn");
  } catch (error) {
    forget();
    const cause = (error as NodeJS.ErrnoException).code === "ENOENT" ? "there is no such command" : messageOf(error);
    throw new AuditRecordError("cannot-start", `Cannot start ${quote(program)}: ${cause}.`, { cause: error });
  }

  let diagnostics = "";
  let strays: number[] = [];
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    diagnostics = (diagnostics + text).slice(-DIAGNOSTICS_LENGTH);
  });
  // A broken pipe means that it has ended, which is reported as such.
  child.stdin.on("error", () => {});
  child.once("exit", onExit);
  // On Windows, cross-spawn reports a missing command once `cmd.exe` has run, by `error` in place of `exit`.
  child.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") return;
    diagnostics = `Cannot start ${quote(program)}: there is no such command.`;
    onExit();
  });
  function onExit(): void {
    killTree(child.pid);
    for (const pid of strays) killProcess(pid);
    forget();
    // A process that left the group may still hold the pipes.
    setTimeout(() => {
      for (const stream of child.stdio) stream?.destroy();
    }, DRAIN_MS).unref();
  }
  const ended = new Promise<Ending>((resolve) => child.once("close", (status, signal) => resolve({ status, signal })));
  return {
    process: child,
    ended,
    diagnostics: (): string => diagnostics.trim(),
    endInput(): void {
      if (child.pid !== undefined && child.exitCode === null && child.signalCode === null)
        strays = descendantsOf(child.pid);
      child.stdin.end();
    },
    kill(): Promise<Ending> {
      if (child.exitCode === null && child.signalCode === null) killTree(child.pid);
      return ended;
    },
  };
}

/** Runs `cleanUp` if this process exits or is signalled before the returned function is called. */
export function beforeExit(cleanUp: () => void): () => void {
  if (cleanUps.size === 0) listen("on");
  cleanUps.add(cleanUp);
  return (): void => {
    if (cleanUps.delete(cleanUp) && cleanUps.size === 0) listen("off");
  };
}

export function describeEnding({ status, signal }: Ending): string {
  return signal ? `was killed by ${signal}` : `exited with status ${status}`;
}

/** A sentence, and then whatever the process said of the matter. */
export function withDiagnostics(sentence: string, child: Child): string {
  return child.diagnostics() === "" ? sentence : `${sentence} Its standard error ends:\n${child.diagnostics()}`;
}

function listen(method: "on" | "off"): void {
  process[method]("exit", cleanUpAll);
  for (const signal of SIGNALS) process[method](signal, cleanUpAndResignal);
}

function cleanUpAll(): void {
  for (const cleanUp of [...cleanUps].reverse()) cleanUp();
  cleanUps.clear();
  listen("off");
}

function cleanUpAndResignal(signal: NodeJS.Signals): void {
  cleanUpAll();
  process.kill(process.pid, signal);
}

function killTree(pid: number | undefined): void {
  if (pid === undefined) return;
  if (WINDOWS) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
  // Some leave the group: timeout(1) does, and so does a shell's job.
  else for (const each of [-pid, ...descendantsOf(pid)]) killProcess(each);
}

function killProcess(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
}
