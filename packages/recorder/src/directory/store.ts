import { resolve } from "node:path";
import { AuditRecordError } from "@audit-record/core";
import { messageOf, quote } from "@audit-record/core/internal";
import { createManifest } from "../manifest.js";
import type { Store, StoreOptions } from "../store.js";
import { appendBatch } from "./append.js";
import { ensureStore } from "./create.js";
import { DIRECTORY } from "./layout.js";
import { type LockOptions, withLock } from "./lock.js";

const DEFAULT_ROTATE_BYTES = 64 * 1024 * 1024;
const LOCK_TIMEOUT_MS = 10_000;

/** Options of {@link directoryStore}. */
export interface DirectoryStoreOptions extends StoreOptions {
  /** A new file is begun rather than let one grow past this size: 64 MiB by default. */
  rotateBytes?: number | undefined;
}

/**
 * A store in a directory of JSON Lines files, which is created on first use. Any number of processes on one host may
 * write to it at once.
 *
 * @throws `invalid-option`.
 * @example
 * ```ts
 * const store = directoryStore("./trail", { rotateBytes: 16 * 1024 * 1024 });
 * ```
 */
export function directoryStore(path: string, options: DirectoryStoreOptions = {}): Store {
  const { rotateBytes = DEFAULT_ROTATE_BYTES, verifierRef } = options;
  if (typeof path !== "string" || path === "" || /^[a-z][a-z0-9+.-]+:\/\//i.test(path)) {
    throw new AuditRecordError("invalid-option", "A directory store needs the path of a directory.");
  }
  if (!Number.isSafeInteger(rotateBytes) || rotateBytes < 1) {
    const message = `\`rotateBytes\` must be a whole number above 0, but is ${quote(rotateBytes)}.`;
    throw new AuditRecordError("invalid-option", message);
  }
  createManifest(DIRECTORY, verifierRef);
  const directory = resolve(path);
  let closer = new AbortController();
  let isOpen = false;
  const underWay = new Set<Promise<void>>();

  // Nothing is held from one operation to the next, so each sees the directory as it now is.
  async function run(operation: (lock: LockOptions) => Promise<void>): Promise<void> {
    const lock = { shared: false, timeoutMs: LOCK_TIMEOUT_MS, signal: closer.signal };
    try {
      if (!isOpen) await ensureStore(directory, verifierRef, lock);
      isOpen = true;
      await operation(lock);
    } catch (cause) {
      isOpen = false;
      if (cause instanceof AuditRecordError) throw cause;
      throw new AuditRecordError("store-unavailable", `Cannot write to ${directory}: ${messageOf(cause)}`, { cause });
    }
  }

  function start(operation: (lock: LockOptions) => Promise<void>): Promise<void> {
    const result: Promise<void> = run(operation).finally(() => underWay.delete(result));
    underWay.add(result);
    return result;
  }

  return {
    open: () => start(async () => {}),
    append: (batch) => start((lock) => withLock(directory, lock, () => appendBatch(directory, batch, rotateBytes))),
    async close(): Promise<void> {
      closer.abort();
      closer = new AbortController();
      // The caller may go on to move or delete the directory, and an operation left running would make it again.
      await Promise.allSettled(underWay);
      isOpen = false;
    },
  };
}
