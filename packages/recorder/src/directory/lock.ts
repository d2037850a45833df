import { type FileHandle, stat } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { AuditRecordError } from "@audit-record/core";
import { messageOf } from "@audit-record/core/internal";
import { hasCode, ifPresent, withFile } from "./files.js";
import { MANIFEST, sidePath } from "./layout.js";
import { type Mark, readMark, sameMark } from "./mark.js";

// The holder of the turnstile may be suspended, so after this long a waiter goes on without it.
const TURNSTILE_TIMEOUT_MS = 250;
const PROGRESS_CHECK_MS = 250;
// Locks on Windows also block reading, so there the manifest's lock covers one byte far past its end.
const PAST_THE_END = { offset: 2 ** 30, length: 1 };

/** Options of {@link withLock}. */
export interface LockOptions {
  /** Readers share the lock, and need no right to write. */
  shared: boolean;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Hears that other writers have appended. If it is given, `timeoutMs` counts only the time since they last did. */
  onProgress?: () => void;
}

/** Locks a file, or a range of it, until the descriptor is closed. Returns false if another holder is in the way. */
export type TryLock = (fd: number, options: { shared: boolean; offset?: number; length?: number }) => boolean;

/**
 * Runs an operation under the store's kernel lock, which ends with its holder's process. Each call opens the lock
 * file anew, so calls within one process exclude each other too. It takes up to three locks, in this order:
 *
 * 1. The turnstile, held only while waiting. Without it a busy writer would retake the lock before anyone saw it free.
 * 2. The lock file, which readers and writers take.
 * 3. The manifest, which only writers take. If the lock file is deleted while it is held, the next writer locks a new
 *    file of the same name, and only this lock keeps the two writers apart.
 *
 * @throws `store-busy` when the time is up, and `lock-unavailable` where the native module cannot be used.
 */
export async function withLock<T>(directory: string, options: LockOptions, use: () => Promise<T>): Promise<T> {
  const { shared, timeoutMs, signal } = options;
  const tryLock = loadLock();
  const access = shared ? "read" : "change or create";
  const hasProgressed = watchProgress(directory, options.onProgress);

  // This polls, because a blocking wait would occupy one of Node.js's four I/O threads and could not be cancelled.
  const acquire = async (file: FileHandle, limitMs: number, range = {}): Promise<boolean> => {
    const start = performance.now();
    for (let deadline = start + limitMs; !tryLock(file.fd, { shared, ...range }); ) {
      signal?.throwIfAborted();
      if (await hasProgressed()) deadline = performance.now() + limitMs;
      if (performance.now() >= deadline) return false;
      await sleep(Math.min(1 + (performance.now() - start) / 20, 20));
    }
    return true;
  };
  const acquireOrThrow = async (file: FileHandle, range = {}): Promise<void> => {
    if (await acquire(file, timeoutMs, range)) return;
    const message = `Another process has held the lock of ${directory} for over ${timeoutMs / 1000} seconds.`;
    throw new AuditRecordError("store-busy", message);
  };

  const lockPath = sidePath(directory, "lock");
  const lockAndUse = (mayRetry: boolean): Promise<T> =>
    withFile(lockPath, access, async (lock) => {
      await withFile(sidePath(directory, "turnstile"), access, async (turnstile) => {
        await acquire(turnstile, TURNSTILE_TIMEOUT_MS);
        await acquireOrThrow(lock);
      });
      // If the file was deleted during the wait, readers now lock its successor, so that one is locked as well.
      if (mayRetry && !(await isStillAt(lock, lockPath))) return lockAndUse(false);
      if (shared) return use();
      return withManifest(directory, async (manifest) => {
        if (manifest) await acquireOrThrow(manifest, process.platform === "win32" ? PAST_THE_END : {});
        return use();
      });
    });
  return lockAndUse(true);
}

/**
 * Loads the native module. This waits until a lock is needed, so that all else works where the module cannot.
 *
 * @throws `lock-unavailable`.
 */
export function loadLock(): TryLock {
  const runtime = unsupportedRuntime();
  if (runtime !== undefined) {
    const message = `Cannot lock files on ${runtime}, which fs-native-extensions would crash. Run on Node.js, or use a PostgreSQL store.`;
    throw new AuditRecordError("lock-unavailable", message);
  }
  try {
    const native: NativeLocks = createRequire(import.meta.url)("fs-native-extensions");
    return (fd, { shared, offset = 0, length = 0 }) => native.tryLock(fd, offset, length, { shared });
  } catch (cause) {
    const reason = messageOf(cause).split("\n")[0];
    const message = `The directory store needs the file locks of fs-native-extensions, which cannot load here (${reason}). It has no build for musl, as on Alpine.`;
    throw new AuditRecordError("lock-unavailable", message, { cause });
  }
}

interface NativeLocks {
  tryLock(fd: number, offset: number, length: number, options: { shared: boolean }): boolean;
}

// On these runtimes the module loads, and then its first call ends the process with no error to catch.
function unsupportedRuntime(): string | undefined {
  const { deno, bun } = process.versions;
  if (deno !== undefined) return `Deno ${deno}`;
  return bun !== undefined && /^(?:0|1\.[0-3])\./.test(bun) ? `Bun ${bun}` : undefined;
}

// Returns a function that says whether the mark has moved. It reads the mark only a few times a second.
function watchProgress(directory: string, onProgress: (() => void) | undefined): () => Promise<boolean> {
  let checkedAt = Number.NEGATIVE_INFINITY;
  let previous: { mark: Mark | undefined } | undefined;
  return async () => {
    if (onProgress === undefined || performance.now() - checkedAt < PROGRESS_CHECK_MS) return false;
    checkedAt = performance.now();
    const mark = await readMark(directory);
    const hasMoved = previous !== undefined && !sameMark(mark, previous.mark);
    previous = { mark };
    if (hasMoved) onProgress();
    return hasMoved;
  };
}

async function isStillAt(file: FileHandle, path: string): Promise<boolean> {
  const [opened, named] = await Promise.all([file.stat(), ifPresent(stat(path))]);
  return opened.ino === named?.ino;
}

// An exclusive lock needs a descriptor that could write. A manifest that is absent or write-protected gives none.
async function withManifest<T>(directory: string, use: (manifest: FileHandle | undefined) => Promise<T>): Promise<T> {
  let wasOpened = false;
  try {
    return await withFile(join(directory, MANIFEST), "change", (manifest) => {
      wasOpened = true;
      return use(manifest);
    });
  } catch (error) {
    if (wasOpened || !hasCode(error, "ENOENT", "EACCES", "EPERM", "EROFS")) throw error;
    return use(undefined);
  }
}
