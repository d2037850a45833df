import { resolve } from "node:path";
import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import type { Store } from "../store.js";

const DEFAULT_MAX_BYTES = 256 * 1024 * 1024;

/** Where a recorder keeps events until the store has them, so that they outlive the process. */
export interface JournalOptions {
  /** A directory on a local disk. Any number of recorders and stores may share it. */
  directory: string;
  /** How much one recorder may keep there: 256 MiB by default. Events past that are lost, and recorded as a gap. */
  maxBytes?: number | undefined;
  /** Stands for the `identity` of a store that has none. It is written to disk, so it must hold no secret. */
  storeId?: string | undefined;
}

/** {@link JournalOptions}, checked and with the defaults filled in. */
export interface JournalSettings {
  directory: string;
  maxBytes: number;
  storeId: string;
}

/** @throws `invalid-option`. */
export function journalSettings(options: JournalOptions, store: Store): JournalSettings {
  const { directory, maxBytes = DEFAULT_MAX_BYTES, storeId = store.identity } = options ?? {};
  if (typeof directory !== "string" || directory === "") {
    throw new AuditRecordError("invalid-option", 'A journal needs a directory, as in `{ directory: "./journal" }`.');
  }
  if (!Number.isSafeInteger(maxBytes) || maxBytes < 1) {
    const message = `\`journal.maxBytes\` must be a whole number above 0, but is ${quote(maxBytes)}.`;
    throw new AuditRecordError("invalid-option", message);
  }
  if (typeof storeId !== "string" || storeId === "") {
    const message = "The store has no `identity`, so give `journal.storeId`: a name that only this store's chain has.";
    throw new AuditRecordError("invalid-option", message);
  }
  return { directory: resolve(directory), maxBytes, storeId };
}
