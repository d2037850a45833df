import { type ChildProcessByStdio, spawn as spawnPlain } from "node:child_process";
import { once } from "node:events";
import { basename } from "node:path";
import type { Readable, Writable } from "node:stream";
import { AuditRecordError } from "@audit-record/core";
import spawn from "cross-spawn";

export type ServerProcess = ChildProcessByStdio<Writable, Readable, null>;

const CAUSES: Record<string, string> = {
  ENOENT: "no such program",
  EACCES: "it is not executable",
};

/** Starts the server with our environment and our standard error. An error never shows its arguments. */
export async function startServer(program: string, args: readonly string[]): Promise<ServerProcess> {
  // Node.js makes standard error non-blocking on first use, for all who share it, and spawning undoes that. In the
  // other order, a server's large write would fail with EAGAIN.
  void process.stderr;
  try {
    // On Windows `npx` is a batch file, which needs a shell and its quoting rules; cross-spawn knows them.
    const server = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"], windowsHide: true }) as ServerProcess;
    if (server.pid === undefined) await once(server, "spawn");
    killIfOrphaned(server);
    return server;
  } catch (error) {
    // No `cause`: it holds the command line.
    const code = (error as NodeJS.ErrnoException).code ?? "unknown error";
    const name = showable(program.split(/\s/, 1)[0]) ?? "the server";
    const hint = /\s/.test(program) ? "; give the program and each argument as separate words" : "";
    throw new AuditRecordError("cannot-start", `cannot start ${name}: ${CAUSES[code] ?? code}${hint}`);
  }
}

/** What to call a server until it names itself: its program, without directory or arguments. */
export function programName(program: string): string {
  return showable(basename(program)) ?? "server";
}

/** The word, if it looks like a path. `TOKEN=…` or a URL may have been put where the program belongs. */
function showable(word = ""): string | undefined {
  return /^(?:[a-z]:)?[\p{L}\p{N}_./\\~+-]+$/iu.test(word) ? word : undefined;
}

/**
 * A host ends a stubborn server with SIGKILL, which we cannot catch to pass on. So a shell waits on a pipe from us:
 * a line stands it down, and the pipe's end without one means that we were killed.
 */
function killIfOrphaned(server: ServerProcess): void {
  if (process.platform === "win32") return;
  const script = `trap '' HUP INT QUIT TERM USR1 USR2; read line || kill -KILL ${server.pid}`;
  const watcher = spawnPlain("/bin/sh", ["-c", script], { stdio: ["pipe", "ignore", "ignore"] });
  // Without a shell, an orphaned server still sees the end of its input.
  watcher.on("error", ignore);
  watcher.stdin?.on("error", ignore);
  server.once("exit", () => watcher.stdin?.end("\n"));
}

function ignore(): void {}
