import { chmod, chown, lstat, readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { AuditRecordError } from "@audit-record/core";
import { messageOf } from "@audit-record/core/internal";
import { ifPresent, unlessForbidden } from "./files.js";
import { fileNumber, isFinished, MANIFEST, MODES, SIDE_DIRECTORY } from "./layout.js";
import { withLock } from "./lock.js";

// The group may list and enter the directory, and the setgid bit gives each new file the directory's group.
const SHARED_DIRECTORY = 0o2050;

/**
 * Lets the group of a store's directory read the store. Files that any writer creates later are readable too.
 *
 * @throws `store-unavailable` or `store-busy`.
 */
export async function shareWithGroup(directory: string): Promise<void> {
  const side = join(directory, SIDE_DIRECTORY);
  try {
    // Under the lock, no writer can begin a file between the listing and the change.
    await withLock(directory, { shared: false, timeoutMs: 10_000 }, async () => {
      const { gid, mode } = await stat(directory);
      await chmod(directory, mode | SHARED_DIRECTORY);
      const names = (await readdir(directory)).filter((name) => name === MANIFEST || fileNumber(name) !== undefined);
      for (const name of [SIDE_DIRECTORY, ...names]) await share(join(directory, name), gid);
      for (const name of await readdir(side)) await share(join(side, name), gid);
    });
  } catch (cause) {
    if (cause instanceof AuditRecordError) throw cause;
    const message = `Cannot make ${directory} readable by its group: ${messageOf(cause)}`;
    throw new AuditRecordError("store-unavailable", message, { cause });
  }
}

/** Makes a file of records read-only. One that logrotate has removed, or replaced as another user, is left alone. */
export async function markAsFinished(path: string): Promise<void> {
  const stats = await ifPresent(stat(path));
  if (stats) await unlessForbidden(chmod(path, stats.mode & ~MODES.anyWrite));
}

/** Runs a change on a file, which is made writable for that long if it is finished. */
export async function whileWritable(path: string, change: () => Promise<void>): Promise<void> {
  const stats = await stat(path);
  if (!isFinished(stats)) return change();
  await chmod(path, stats.mode | MODES.ownerWrite);
  await change();
  await chmod(path, stats.mode);
}

async function share(path: string, group: number): Promise<void> {
  const stats = await lstat(path);
  if (stats.isSymbolicLink()) return;
  if (stats.gid !== group) await chown(path, -1, group);
  await chmod(path, stats.mode | (stats.isDirectory() ? SHARED_DIRECTORY : MODES.groupRead));
}
