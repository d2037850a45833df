import { randomUUID } from "node:crypto";
import { constants, type Stats } from "node:fs";
import { access, open, readFile, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { AuditRecordError } from "@audit-record/core";
import { messageOf } from "@audit-record/core/internal";
import { type Configuration, parseConfiguration } from "./configuration.js";

/** A configuration with the file that holds it. */
export interface ConfigurationFile extends Configuration {
  /** The path with its symbolic links resolved, so that writing keeps the links. */
  target: string;
  stats: Stats;
}

const MAX_MEBIBYTES = 64;

/** @throws `unreadable-input` or `invalid-configuration`. */
export async function readConfiguration(file: string): Promise<ConfigurationFile> {
  const { text, ...place } = await readText(file);
  return { ...parseConfiguration(file, text), ...place };
}

export function backupOf({ target }: ConfigurationFile): string {
  return `${target}.audit-record-backup`;
}

/** The backup, unless it is gone or damaged. Unwrapping works without one. */
export function readBackup(configuration: ConfigurationFile): Promise<Configuration | undefined> {
  return readText(backupOf(configuration))
    .then(({ text }) => parseConfiguration(configuration.file, text))
    .catch(() => undefined);
}

/**
 * Replaces a configuration whole or not at all, with its mode and owner. A backup is written first, and only its owner
 * can read it.
 *
 * @throws `unwritable-configuration`.
 */
export async function writeConfiguration(old: ConfigurationFile, text: string, backup?: string): Promise<void> {
  const { file, target, stats } = old;
  try {
    // A rename would also replace a file that was made read-only on purpose.
    await access(target, constants.W_OK);
    if (backup !== undefined) await replaceFile(backupOf(old), backup, stats, stats.mode & 0o600);
    await replaceFile(target, text, stats, stats.mode & 0o777, async () => {
      if ((await readFile(target, "utf8")) === old.text) return;
      throw new Error("another program has just changed it; close the host and try again");
    });
  } catch (cause) {
    throw new AuditRecordError("unwritable-configuration", `Cannot write ${file}: ${causeOf(cause)}.`, { cause });
  }
}

async function readText(file: string): Promise<{ text: string; target: string; stats: Stats }> {
  try {
    const target = await realpath(file);
    const stats = await stat(target);
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > MAX_MEBIBYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_MEBIBYTES} MiB`);
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(await readFile(target));
    return { text, target, stats };
  } catch (cause) {
    throw new AuditRecordError("unreadable-input", `Cannot read ${file}: ${causeOf(cause)}.`, { cause });
  }
}

async function replaceFile(
  path: string,
  text: string,
  owner: Stats,
  mode: number,
  beforeRename?: () => Promise<void>,
): Promise<void> {
  const draft = join(dirname(path), `.${randomUUID()}.tmp`);
  const handle = await open(draft, "wx", 0o600);
  try {
    await handle.writeFile(text);
    const { uid, gid } = await handle.stat();
    if (uid !== owner.uid || gid !== owner.gid) await handle.chown(owner.uid, owner.gid);
    await handle.chmod(mode);
    await handle.sync();
    await handle.close();
    await beforeRename?.();
    await rename(draft, path);
  } finally {
    await handle.close();
    await rm(draft, { force: true });
  }
}

function causeOf(error: unknown): string {
  const { code, errno = 0 } = error as NodeJS.ErrnoException;
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") return "it is not UTF-8, which the hosts expect; save it as UTF-8";
  return getSystemErrorMap().get(errno)?.[1] ?? messageOf(error);
}
