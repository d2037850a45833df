import { createReadStream, statSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isOwnManifest } from "@audit-record/chain/internal";
import { AuditRecordError, type Finding } from "@audit-record/core";
import { finding, MAX_RECORD_BYTES, messageOf } from "@audit-record/core/internal";
import { checkFormat } from "../manifest.js";
import type { RecordPlace, Snapshot } from "../snapshot.js";
import { hasCode, ifPresent, readRange, syncDirectory, withFile } from "./files.js";
import { DIRECTORY, fileNumber, MANIFEST, SIDE_DIRECTORY } from "./layout.js";
import { withLock } from "./lock.js";
import { type Mark, readMark, sameMark } from "./mark.js";
import { firstKeptFile, holdFiles } from "./pruned.js";

/** How long a reader waits for a writer to finish. */
const WAIT_MS = 2000;
const UNFINISHED_PRUNING =
  "A pruning was interrupted, and the old files that it has yet to remove were not read. Prune again to finish it.";
const MAX_MANIFEST_BYTES = 1 << 20;
// A line feed, or an object that is closed and not within another, shows that a whole record is there.
const END_OF_RECORD = /\n|\}\s*(?:\{|$)/;

/** One of the store's numbered files, and how much of it to read. */
interface RecordFile {
  path: string;
  number: number;
  length: number;
}

/**
 * Takes a snapshot of a directory store, which writers may be using. It writes nothing. `verifyTrail` does this itself
 * when it is given a store's path, so call it only to read the same moment more than once, or only a later part. A pruning
 * waits until it is closed.
 *
 * @param options - With `from`, the snapshot holds only the store's numbered files from that place on, and is empty if
 * the place is not in one of them.
 * @throws `store-not-found` if the path is no directory store, `unknown-store-format` or `unreadable-input`.
 * @example
 * ```ts
 * const snapshot = await snapshotDirectory("./trail");
 * const report = await verifyTrail([snapshot], { extensions }).finally(() => snapshot.close());
 * ```
 */
export async function snapshotDirectory(directory: string, options: { from?: RecordPlace } = {}): Promise<Snapshot> {
  const release = await holdFiles(directory, "reader");
  try {
    if (!(await isDirectoryStore(directory))) {
      throw new AuditRecordError("store-not-found", `${directory} is not a directory store.`);
    }
    const manifest = await readManifest(directory);
    checkFormat(manifest ?? "", DIRECTORY, directory);
    const { from } = options;
    const first = from === undefined ? 0 : (fileNumber(from.file ?? "") ?? Infinity);
    const firstKept = await firstKeptFile(directory);
    const { files, findings } = await listDurableFiles(directory, Math.max(first, firstKept));
    if (firstKept > 0) findings.push({ ...finding("unread-file", UNFINISHED_PRUNING), file: directory });
    const common = { manifest, verbatim: true, findings, close: async () => release() };
    if (from !== undefined) return { ...common, sources: sourcesFrom(from, files), start: from };
    return { ...common, sources: files.map(({ path, length }) => ({ path, length })), directory };
  } catch (cause) {
    release();
    if (cause instanceof AuditRecordError) throw cause;
    throw new AuditRecordError("unreadable-input", `Cannot read ${directory}: ${messageOf(cause)}.`, { cause });
  }
}

/** Whether a directory is a store of ours, or a copy of one. Its manifest or its side directory is enough to show it. */
export async function isDirectoryStore(directory: string): Promise<boolean> {
  const side = await stat(join(directory, SIDE_DIRECTORY)).catch(() => undefined);
  return side?.isDirectory() === true || isOwnManifest(await readManifest(directory).catch(() => undefined));
}

function sourcesFrom({ file, offset = 0 }: RecordPlace, [first, ...later]: RecordFile[]): Snapshot["sources"] {
  if (first === undefined || basename(first.path) !== file || first.length <= offset) return [];
  const open = (): AsyncIterable<Uint8Array> => createReadStream(first.path, { start: offset, end: first.length - 1 });
  return [{ name: first.path, open }, ...later.map(({ path, length }) => ({ path, length }))];
}

async function readManifest(directory: string): Promise<string | undefined> {
  const path = join(directory, MANIFEST);
  const bytes = await ifPresent(withFile(path, "read", (file) => readRange(file, 0, MAX_MANIFEST_BYTES + 1)));
  if (bytes === undefined) return undefined;
  if (bytes.length <= MAX_MANIFEST_BYTES) return new TextDecoder().decode(bytes);
  throw new AuditRecordError("unreadable-input", `Cannot read ${path}: it is over the limit of 1 MiB.`);
}

/**
 * Lists the files as far as no writer can still take them back. A store at rest is given whole, with a torn tail if it
 * has one. While a writer is at work the list ends at its mark. Whoever can write the store can also hold its lock and
 * move its mark, so any whole record that was there at the start and is left out gets a finding.
 */
async function listDurableFiles(
  directory: string,
  first: number,
): Promise<{ files: RecordFile[]; findings: Finding[] }> {
  const atStart = await listFiles(directory, first);
  let files: RecordFile[];
  try {
    files = await withLock(directory, { shared: true, timeoutMs: WAIT_MS }, () => listFiles(directory, first));
  } catch (error) {
    // Either a slow or suspended writer has the lock, or this reader cannot use the lock at all.
    const mark = hasCode(error, "store-busy") ? await readSteadyMark(directory) : await watchMark(directory, atStart);
    if (mark !== undefined) {
      return { files: cutAt(mark, await listFiles(directory, first)), findings: await findHeldBack(atStart, mark) };
    }
    files = atStart;
  }
  await syncLastFile(directory, files);
  return { files, findings: [] };
}

/** Without the lock, a writer shows itself only by moving the mark. This gives that mark, or undefined if none is at work. */
async function watchMark(directory: string, files: RecordFile[]): Promise<Mark | undefined> {
  const first = await readSteadyMark(directory);
  if (first === undefined) return undefined;
  let mark = first;
  for (const start = performance.now(); !covers(mark, files) && performance.now() - start < WAIT_MS; await sleep(5)) {
    mark = (await readSteadyMark(directory)) ?? mark;
  }
  // A mark that has passed the listed bytes may belong to records that replaced them, after a failed write.
  return sameMark(mark, first) && !covers(mark, files) ? undefined : mark;
}

/** Reads the mark until two readings agree, since one may overlap a write. */
async function readSteadyMark(directory: string): Promise<Mark | undefined> {
  const read = (): Promise<Mark | undefined> => readMark(directory).catch(() => undefined);
  for (let mark = await read(); ; ) {
    const again = await read();
    if (sameMark(mark, again)) return mark;
    mark = again;
  }
}

/** Lists the files whose number is at least `first`. */
async function listFiles(directory: string, first: number): Promise<RecordFile[]> {
  return (await readdir(directory)).sort().flatMap((name) => {
    const path = join(directory, name);
    const number = fileNumber(name);
    if (number === undefined || number < first) return [];
    // A store can have many thousands of files, and the lock is held meanwhile.
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stats?.isFile() ? [{ path, number, length: Number(stats.size) }] : [];
  });
}

/** How much of a file lies before the mark. */
function lengthBefore(mark: Mark, { number, length }: RecordFile): number {
  if (number === mark.file) return Math.min(length, mark.length);
  return number < mark.file ? length : 0;
}

function covers(mark: Mark, files: RecordFile[]): boolean {
  return files.every((file) => lengthBefore(mark, file) === file.length);
}

function cutAt(mark: Mark, files: RecordFile[]): RecordFile[] {
  return files.map((file) => ({ ...file, length: lengthBefore(mark, file) }));
}

async function findHeldBack(files: RecordFile[], mark: Mark): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const file of files) {
    const start = lengthBefore(mark, file);
    const length = file.length - start;
    if (length === 0) continue;
    if (length <= MAX_RECORD_BYTES) {
      const bytes = await ifPresent(withFile(file.path, "read", (handle) => readRange(handle, start, length)));
      if (!END_OF_RECORD.test(bytes?.toString() ?? "\n")) continue;
    }
    const message = `The last ${length} bytes of this file hold whole records that were not checked, because a writer is at work and has not marked them as synced. Verify again. If this lasts, verify a copy of the directory.`;
    findings.push({ ...finding("held-back", message), file: file.path });
  }
  return findings;
}

/** A writer that was killed between its write and its sync has left records that a power cut could still take back. */
async function syncLastFile(directory: string, files: RecordFile[]): Promise<void> {
  const last = files.findLast(({ length }) => length > 0);
  if (last === undefined) return;
  try {
    await withFile(last.path, "read", (file) => file.datasync());
    await syncDirectory(directory);
  } catch (error) {
    // Read-only media have nothing to sync, and Windows lets only a writer do it.
    if (!hasCode(error, "EINVAL", "EROFS", "ENOTSUP", "EPERM", "EBADF")) throw error;
  }
}
