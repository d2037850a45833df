/// <reference path="./fs-native-extensions.d.ts" />
import type { FileHandle } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { AuditRecordError } from "@audit-record/core";
import { messageOf } from "@audit-record/core/internal";
import { withFile } from "./files.js";
import { sidePath } from "./layout.js";

// Whoever holds the turnstile may have been suspended, and then it is passed by.
const TURNSTILE_PATIENCE_MS = 250;

export interface LockOptions {
  /** Readers share the lock, and need no right to write. */
  shared: boolean;
  timeoutMs: number;
  signal?: AbortSignal;
}

/**
 * Runs an operation under the store's kernel lock, which ends with its holder's process. Each call opens the lock
 * file anew, so calls within one process exclude each other too.
 *
 * It polls, because a blocking wait would hold one of Node.js's four I/O threads and could not be cancelled. Waiters
 * first take a second lock, the turnstile: without it a busy writer would take the lock again before anyone saw it free.
 *
 * @throws `store-busy` when the time is up, and `lock-unavailable` where the native module cannot load.
 */
export async function withLock<T>(directory: string, options: LockOptions, use: () => Promise<T>): Promise<T> {
  const { shared, timeoutMs, signal } = options;
  const tryLock = await loadLock();
  const access = shared ? "read" : "change or create";

  const take = async (file: FileHandle, patienceMs: number): Promise<boolean> => {
    const start = performance.now();
    while (!tryLock(file.fd, { shared })) {
      signal?.throwIfAborted();
      const waited = performance.now() - start;
      if (waited >= patienceMs) return false;
      await sleep(Math.min(1 + waited / 20, 20));
    }
    return true;
  };

  return withFile(sidePath(directory, "lock"), access, async (lock) => {
    const taken = await withFile(sidePath(directory, "turnstile"), access, async (turnstile) => {
      await take(turnstile, TURNSTILE_PATIENCE_MS);
      return take(lock, timeoutMs);
    });
    if (taken) return use();
    const message = `Another process has held the lock of ${directory} for over ${timeoutMs / 1000} seconds.`;
    throw new AuditRecordError("store-busy", message);
  });
}

// Loaded only now, so that all else works on a platform for which the module has no build.
async function loadLock(): Promise<(fd: number, options: { shared: boolean }) => boolean> {
  try {
    return (await import("fs-native-extensions")).default.tryLock;
  } catch (cause) {
    const reason = messageOf(cause).split("\n")[0];
    const message = `The directory store needs the file locks of fs-native-extensions, which cannot load here (${reason}). It has no build for musl, as on Alpine.`;
    throw new AuditRecordError("lock-unavailable", message, { cause });
  }
}
