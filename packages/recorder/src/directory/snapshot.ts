import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { checkFormat } from "../manifest.js";
import type { Snapshot } from "../snapshot.js";
import { hasCode, ifPresent, readIfPresent, syncDirectory, withFile } from "./files.js";
import { DIRECTORY, fileNumber, MANIFEST, SIDE_DIRECTORY } from "./layout.js";
import { withLock } from "./lock.js";
import { type Mark, readMark, sameMark } from "./mark.js";

const PATIENCE_MS = 2000;

interface Listed {
  path: string;
  length: number;
  /** Undefined for a file that no writer of ours named. */
  number: number | undefined;
}

/**
 * A directory store's durable records as of one moment, or undefined if the path is no such store. It writes nothing.
 *
 * Bytes are left out only while a writer is seen to be at work on them. The mark alone never hides any: a store at
 * rest is given whole, with its torn tail and whatever else was put there.
 */
export async function snapshotDirectory(directory: string): Promise<Snapshot | undefined> {
  const isDirectory = async (path: string): Promise<boolean> =>
    (await stat(path).catch(() => {}))?.isDirectory() === true;
  if (!(await isDirectory(directory))) return undefined;
  const readManifest = async (): Promise<string | undefined> =>
    (await readIfPresent(join(directory, MANIFEST)))?.toString().replace(/^\ufeff/, "");
  const isOurs = checkFormat((await readManifest()) ?? "", DIRECTORY, directory);
  if (!isOurs && !(await isDirectory(join(directory, SIDE_DIRECTORY)))) return undefined;

  const files = await listDurable(directory);
  const sources = files.map(({ path, length, number }) => (number === undefined ? path : { path, length }));
  return { sources, manifest: await readManifest(), close: async () => {} };
}

async function listDurable(directory: string): Promise<Listed[]> {
  let files: Listed[];
  try {
    files = await withLock(directory, { shared: true, timeoutMs: PATIENCE_MS }, () => list(directory));
  } catch (error) {
    // The holder of the lock is slow or suspended. What lies past its mark is not synced.
    const mark = hasCode(error, "store-busy") ? await readSteadyMark(directory) : undefined;
    if (mark !== undefined) return cutAt(mark, await list(directory));
    files = await listWithoutLock(directory);
  }
  await syncLast(directory, files);
  return files;
}

// With no lock to ask, a writer shows itself by moving the mark.
async function listWithoutLock(directory: string): Promise<Listed[]> {
  const before = await readSteadyMark(directory);
  const files = await list(directory);
  const total = (listed: Listed[]): number => listed.reduce((sum, { length }) => sum + length, 0);
  if (before === undefined) return (await readSteadyMark(directory)) ? listWithoutLock(directory) : files;
  if (total(cutAt(before, files)) === total(files)) return files;
  for (const start = performance.now(); performance.now() - start < PATIENCE_MS; await sleep(5)) {
    const mark = await readSteadyMark(directory);
    if (mark !== undefined && !sameMark(mark, before)) return cutAt(mark, await list(directory));
  }
  return files;
}

// A read may overlap a write.
async function readSteadyMark(directory: string): Promise<Mark | undefined> {
  const read = (): Promise<Mark | undefined> => readMark(directory).catch(() => undefined);
  for (let mark = await read(); ; ) {
    const again = await read();
    if (sameMark(mark, again)) return mark;
    mark = again;
  }
}

async function list(directory: string): Promise<Listed[]> {
  const names = (await readdir(directory)).filter((name) => name !== MANIFEST && !name.startsWith(".")).sort();
  const files = await Promise.all(
    names.map(async (name) => {
      const path = join(directory, name);
      const stats = await ifPresent(stat(path));
      return stats?.isFile() ? [{ path, length: stats.size, number: fileNumber(name) }] : [];
    }),
  );
  return files.flat();
}

function cutAt(mark: Mark, files: Listed[]): Listed[] {
  return files
    .filter(({ number }) => number === undefined || number <= mark.file)
    .map((file) => (file.number === mark.file ? { ...file, length: Math.min(file.length, mark.length) } : file));
}

// A writer that was killed between its write and its sync has left records that a power cut could still take back.
async function syncLast(directory: string, files: Listed[]): Promise<void> {
  const last = files.findLast(({ number, length }) => number !== undefined && length > 0);
  if (last === undefined) return;
  try {
    await withFile(last.path, "read", (file) => file.datasync());
    await syncDirectory(directory);
  } catch (error) {
    // Read-only media have nothing to sync, and Windows lets only a writer do it.
    if (!hasCode(error, "EINVAL", "EROFS", "ENOTSUP", "EPERM", "EBADF")) throw error;
  }
}
