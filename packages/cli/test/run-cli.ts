import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const CLI = fileURLToPath(new URL("../bin/audit-record.js", import.meta.url));

/** Runs the built command to its end. No run may print a stack trace. */
export function runCli(args, options = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    ...options,
  });
  if (/\n\s+at .*:\d+/.test(stderr)) throw new Error(`A stack trace was printed:\n${stderr}`);
  return { status, stdout, stderr };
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
