// Runs commands as a user would: in a directory outside the checkout, and with nothing of the test run's on PATH.
import { spawn } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const NOT_SOURCE = new Set([".git", "node_modules", "dist", ".turbo", ".tools", "site"]);
const OF_THIS_RUN = /^(npm_(package|lifecycle)_|VITEST|GIT_|(INIT_CWD|NODE_ENV|NODE_PATH|AUDIT_RECORD_BASE)$)/;
const USER_ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_THIS_RUN.test(name))),
  PATH: process.env.PATH.split(delimiter)
    .filter((directory) => !directory.endsWith(join("node_modules", ".bin")))
    .join(delimiter),
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_prefer_offline: "true",
};

/** A directory that is removed after the file's last test. */
export function scratchForFile() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "audit-record-")));
  afterAll(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** Runs commands in `cwd`. Each gives its standard output, and throws unless it ends with `status`. */
export function shellIn(cwd: string, env = {}) {
  return async ([program, ...args]: string[], { status = 0, input = "" } = {}) => {
    const child = spawn(program, args, { cwd, env: { ...USER_ENV, ...env } });
    child.stdin.on("error", () => {}).end(input);
    const ended = new Promise((resolve, reject) => child.on("close", resolve).on("error", reject));
    const [stdout, stderr, actual] = await Promise.all([text(child.stdout), text(child.stderr), ended]);
    if (actual === status) return status === 0 ? stdout : stdout + stderr;
    throw new Error(`${program} ${args.join(" ")} ended with ${actual}, not ${status}:\n${stdout}${stderr}`);
  };
}

/** Makes `directory` a fresh clone of the work tree as it stands, committed or not. */
export async function copyRepository(directory: string) {
  cpSync(ROOT, directory, { recursive: true, filter: (path) => path === ROOT || !NOT_SOURCE.has(basename(path)) });
  await shellIn(directory)(["git", "init", "--quiet", "--initial-branch=main"]);
  await commitAll(directory);
}

export async function commitAll(directory: string) {
  const run = shellIn(directory);
  const settings = ["user.name=Test", "user.email=test@example.org", "commit.gpgSign=false"];
  await run(["git", "add", "--all"]);
  await run(["git", ...settings.flatMap((setting) => ["-c", setting]), "commit", "--quiet", "--message=Test"]);
}
