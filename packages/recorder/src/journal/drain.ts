import { AuditRecordError } from "@audit-record/core";
import { Backlog, DEFAULT_QUEUE_LIMIT, zeroCounters } from "../backlog.js";
import { hasCode } from "../directory/files.js";
import { Gaps } from "../gaps.js";
import { Queue } from "../queue.js";
import { describeThrown, reporter } from "../report.js";
import type { Store } from "../store.js";
import type { SegmentFile } from "./segment-file.js";
import { type JournalOptions, journalSettings } from "./settings.js";
import { listWriters } from "./writer-directory.js";

const DEFAULT_IDLE_TIMEOUT_MS = 10_000;

/** Options of {@link drainJournal}. */
export interface DrainOptions {
  /** It is closed when the draining ends. */
  store: Store;
  journal: JournalOptions;
  /** Hears of damaged entries and store failures. By default they go to standard error. */
  onError?: ((error: AuditRecordError) => void) | undefined;
  /** The longest wait for the store to make progress: 10 seconds by default. */
  idleTimeoutMs?: number | undefined;
}

/** What {@link drainJournal} did. */
export interface DrainResult {
  /** False if a fault has left events of a dead writer in the journal. */
  complete: boolean;
  /** Records that have left the journal and are in the store. A dead writer may have written some of them itself. */
  drained: number;
  /** Gap records that were written for damage, in the journal or at the store's end. */
  gaps: number;
  /** Writers that were left alone, because they are running or another process is draining them. */
  inUse: number;
}

/** What waits in a journal for one store. */
export interface WaitingEvents {
  /** The store's `identity`, or undefined if the journal no longer says. */
  store: string | undefined;
  /** The number of entries, of living and dead writers alike. */
  events: number;
}

/**
 * Writes what dead recorders left in a journal for one store. A recorder with that journal does the same by itself.
 *
 * @throws `invalid-option`.
 * @example
 * ```ts
 * const { complete, drained } = await drainJournal({ store: directoryStore("./trail"), journal: { directory: "./journal" } });
 * ```
 */
export async function drainJournal(options: DrainOptions): Promise<DrainResult> {
  const { store, idleTimeoutMs = DEFAULT_IDLE_TIMEOUT_MS } = options;
  const journal = journalSettings(options.journal, store);
  const report = reporter(options.onError);
  const parts = { report, counters: zeroCounters(), gaps: new Gaps({ extensions: [] }, report) };
  const backlog = new Backlog({ ...parts, journal, queueLimit: DEFAULT_QUEUE_LIMIT });
  const queue = new Queue({ ...parts, store, backlog });
  queue.wake();
  const isWritten = await queue.flush({ idleTimeoutMs });
  queue.stop();
  await queue.closeStore();
  const { drained = 0, hasFailed = false, inUse = 0 } = backlog.leftovers ?? {};
  return { complete: isWritten && !hasFailed, drained, gaps: parts.counters.gaps, inUse };
}

/**
 * Counts what waits in a journal, for each store that has anything waiting. It takes no lock and changes nothing.
 *
 * @throws `journal-failed` if the journal cannot be read.
 * @example
 * ```ts
 * for (const { store, events } of inspectJournal("./journal")) console.log(`${events} events wait for ${store}`);
 * ```
 */
export function inspectJournal(directory: string): WaitingEvents[] {
  const stores = new Map<string, WaitingEvents>();
  try {
    for (const { version, key, directory: writer } of listWriters(directory)) {
      if (version !== 1) continue;
      const waiting = stores.get(key) ?? { store: undefined, events: 0 };
      stores.set(key, waiting);
      waiting.store ??= writer.describe().store;
      for (const file of writer.segments()) waiting.events += countEntries(file);
    }
  } catch (cause) {
    const message = `Cannot read the journal ${directory}: ${describeThrown(cause)}.`;
    throw new AuditRecordError("journal-failed", message, { cause });
  }
  return [...stores.values()].filter(({ events }) => events > 0);
}

function countEntries(file: SegmentFile): number {
  try {
    return file.read().length;
  } catch (error) {
    // A living writer has just sent the segment to the store.
    if (hasCode(error, "ENOENT")) return 0;
    throw error;
  }
}
