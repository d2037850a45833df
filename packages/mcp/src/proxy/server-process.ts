import { type ChildProcess, spawn as spawnPlain } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { AuditRecordError } from "@audit-record/core";
import spawn from "cross-spawn";

/** The most of a `#!` line that Linux reads. */
const SHEBANG_BYTES = 256;

/** A server that has been started. */
export interface ServerProcess {
  /** The server's standard input. It stays open after the exit, since a process that it started may be reading it. */
  input: Writable;
  output: Readable;
  /** Rejects with `cannot-start` on Windows, where a missing program shows only once `cmd.exe` has exited. */
  exited: Promise<ServerExit>;
  kill(signal: NodeJS.Signals): void;
}

/** How the server ended. One of the two members is null. */
export interface ServerExit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

/**
 * Starts the server with our standard error, and with `env` less this product's own variables.
 *
 * @throws `cannot-start`, whose message never shows the server's arguments.
 */
export async function startServer(
  program: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
): Promise<ServerProcess> {
  // Node.js makes standard error non-blocking on first use, for every process that shares it, and spawning makes it
  // blocking again. If the first use came after the spawn, a large write by the server would fail with EAGAIN.
  void process.stderr;
  let child: ChildProcess;
  try {
    // On Windows `npx` is a batch file, which needs a shell and its quoting rules. cross-spawn takes care of both.
    child = spawn(program, args, {
      stdio: ["pipe", "pipe", "inherit"],
      env: withoutOurSecrets(env),
      windowsHide: true,
    });
    if (child.pid === undefined) await once(child, "spawn");
  } catch (error) {
    throw cannotStart(program, error as NodeJS.ErrnoException, env);
  }
  const input = child.stdin as Writable;
  // Node.js destroys `child.stdin` when the child exits, which would cut off a server that a launcher left running.
  child.stdin = null;
  const exited = new Promise<ServerExit>((resolve, reject) => {
    child.once("exit", (code, signal) => resolve({ code, signal }));
    child.on("error", (error: NodeJS.ErrnoException) => {
      // Any other error means that a signal could not be sent, which leaves the server running.
      if (error.code === "ENOENT") reject(cannotStart(program, error, env));
    });
  });
  killIfOrphaned(child.pid, exited);
  return { input, output: child.stdout as Readable, exited, kill: (signal) => void child.kill(signal) };
}

/** What to call a server until it names itself: its program, without directory or arguments. */
export function programName(program: string): string {
  return ifSafeToShow(basename(program)) ?? "server";
}

/** A server can hand its environment to its client, so it never gets a variable such as the store's password. */
function withoutOurSecrets(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !/^AUDIT_RECORD_/i.test(name)));
}

/** The error has no `cause`, because Node.js puts the whole command line in its own error. */
function cannotStart(program: string, { code }: NodeJS.ErrnoException, env: NodeJS.ProcessEnv): AuditRecordError {
  const name = ifSafeToShow(program.split(/\s/, 1)[0]) ?? "the server";
  const hint = /\s/.test(program) ? "; give the program and each argument as separate words" : "";
  let cause = code ?? "unknown error";
  if (code === "EACCES") cause = "it is not executable";
  if (code === "ENOENT") cause = describeMissingInterpreter(program, env) ?? `no such program${hint}`;
  return new AuditRecordError("cannot-start", `cannot start ${name}: ${cause}`);
}

/** The system reports a script whose interpreter is missing as if the script itself were. This tells the two apart. */
function describeMissingInterpreter(program: string, env: NodeJS.ProcessEnv): string | undefined {
  const directories = basename(program) === program ? (env.PATH?.split(delimiter) ?? []) : [""];
  const file = directories.map((directory) => join(directory, program)).find((path) => existsSync(path));
  const [, interpreter, carriageReturn] = /^#![ \t]*([^\s\0]+)(\r)?/.exec(file ? readStart(file) : "") ?? [];
  if (interpreter === undefined) return undefined;
  return carriageReturn
    ? `its #! line names the interpreter ${interpreter} with a carriage return after it; save it with LF line endings`
    : `its #! line names the interpreter ${interpreter}, which was not found`;
}

/** The first bytes of a file as text, or nothing if it cannot be read. */
function readStart(file: string): string {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    const bytes = Buffer.alloc(SHEBANG_BYTES);
    return bytes.toString("utf8", 0, readSync(descriptor, bytes));
  } catch {
    return "";
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Returns the word only if it looks like a path, since `TOKEN=…` or a URL may stand where the program belongs. */
function ifSafeToShow(word = ""): string | undefined {
  return /^(?:[a-z]:)?[\p{L}\p{N}_./\\~+-]+$/iu.test(word) ? word : undefined;
}

/**
 * Kills the server if the proxy is killed. A host ends a stubborn server with SIGKILL, which the proxy cannot catch and
 * pass on. So a shell reads a pipe from the proxy: a line tells it that the server has exited, and the end of the pipe
 * without a line tells it that the proxy is dead.
 */
function killIfOrphaned(pid: number | undefined, exited: Promise<unknown>): void {
  if (process.platform === "win32") return;
  const script = `trap '' HUP INT QUIT TERM USR1 USR2; read line || kill -KILL ${pid}`;
  const watcher = spawnPlain("/bin/sh", ["-c", script], { stdio: ["pipe", "ignore", "ignore"], env: {} });
  // On a system with no shell, an orphaned server still sees the end of its input.
  watcher.on("error", ignore);
  watcher.stdin?.on("error", ignore);
  void exited.catch(ignore).then(() => watcher.stdin?.end("\n"));
}

function ignore(): void {}
