import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { main } from "../dist/main.js";

export const CLI = fileURLToPath(new URL("../bin/audit-record.js", import.meta.url));

/**
 * Runs the built command in this process, which is far quicker than starting another. No run may print a stack trace.
 *
 * `input` is standard input, `env` replaces the environment, and `tty` makes both outputs terminals. `cwd` changes the
 * directory of the whole process, so runs that give it must not overlap.
 */
export async function runMain(args, { cwd, env, input = "", tty = false, encoding = "utf8" } = {}) {
  const [stdout, stderr] = [collector(tty), collector(tty)];
  const stdin = Readable.from(input.length === 0 ? [] : [Buffer.from(input)], { objectMode: false });
  const home = process.cwd();
  if (cwd !== undefined) process.chdir(cwd);
  try {
    const status = await main(args, { stdin, stdout, stderr, env });
    return withoutStackTrace({ status, stdout: stdout.text(encoding), stderr: stderr.text("utf8") });
  } finally {
    if (cwd !== undefined) process.chdir(home);
  }
}

/** Runs the built command to its end in a process of its own, for tests of pipes, signals, limits and start-up. */
export function runCli(args, options = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    ...options,
  });
  return withoutStackTrace({ status, stdout, stderr });
}

/** Starts the built command. It is dead before the test's directories are removed, so it cannot write to them then. */
export function startCli(args, options = {}) {
  const child = spawn(process.execPath, [CLI, ...args], options);
  onTestFinished(async () => {
    if (child.kill("SIGKILL")) await once(child, "exit");
  });
  return child;
}

/** A directory that is removed when the test ends. */
export function scratchDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "audit-record-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

function collector(isTTY) {
  const chunks = [];
  const write = (chunk, _encoding, done) => {
    chunks.push(chunk);
    done();
  };
  const text = (encoding) => (encoding === "buffer" ? Buffer.concat(chunks) : Buffer.concat(chunks).toString(encoding));
  return Object.assign(new Writable({ write }), { isTTY, text });
}

function withoutStackTrace(result) {
  if (/\n\s+at .*:\d+/.test(result.stderr)) throw new Error(`A stack trace was printed:\n${result.stderr}`);
  return result;
}
