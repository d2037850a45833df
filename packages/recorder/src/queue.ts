import { AuditRecordError } from "@audit-record/core";
import { PendingBatch } from "./batch.js";
import { type Entry, settle } from "./entry.js";
import type { Gaps } from "./gaps.js";
import { describeThrown, type Report } from "./report.js";
import type { Store } from "./store.js";
import type { Counters } from "./types.js";

const MAX_QUEUED_SIZE = 128 * 1024 * 1024;
// A batch is sealed in one go, under the lock and on the caller's thread.
const MAX_BATCH_ENTRIES = 2048;
const MAX_BATCH_SIZE = 4 * 1024 * 1024;
const STALL_MS = 2000;
const STALL_TICKS = 20;
const FIRST_RETRY_MS = 10;
const LAST_RETRY_MS = 500;
// For this long a failing store keeps alive a process that has nothing else to do.
const LINGER_MS = 5000;

export interface QueueParts {
  store: Store;
  gaps: Gaps;
  counters: Counters;
  report: Report;
  limit: number;
  /** Hears when the queue gets work, and when it has finished all of it. */
  onBusy(busy: boolean): void;
}

/**
 * Feeds entries to a store in order, one batch at a time. A batch is as large as what arrived during the one before,
 * and is retried until it is written. It is never given up while its append runs, for that may yet succeed.
 */
export class Queue {
  readonly #parts: QueueParts;
  #waiting: Entry[] = [];
  #size = 0;
  #batch: PendingBatch | undefined;
  #running = false;
  #stopped = false;
  #trouble: { since: number; told: Set<string> } | undefined;
  #waiters = 0;
  #retry: { timer: NodeJS.Timeout; now(): void } | undefined;

  constructor(parts: QueueParts) {
    this.#parts = parts;
  }

  /** Whether the store has failed or stalled since it last took a batch. */
  get troubled(): boolean {
    return this.#trouble !== undefined;
  }

  /** Adds an event's entry, unless the queue is full. */
  offer(entry: Entry): boolean {
    const { counters, limit } = this.#parts;
    if (counters.pending >= limit || this.#size + entry.size > MAX_QUEUED_SIZE) return false;
    counters.pending++;
    this.#size += entry.size;
    this.#waiting.push(entry);
    this.wake();
    return true;
  }

  /** Starts writing, once the caller's own work has had its turn. */
  wake(): void {
    if (this.#running || this.#stopped) return;
    this.#running = true;
    this.#parts.onBusy(true);
    setImmediate(() => void this.#run());
  }

  /** Resolves when an entry's fate is known, and keeps the process alive until then. */
  async wait(entry: Entry): Promise<boolean> {
    if (entry.durable !== undefined) return entry.durable;
    this.#waiters++;
    this.#retry?.timer.ref();
    const durable = await new Promise<boolean>((resolve) => {
      entry.waiters ??= [];
      entry.waiters.push(resolve);
    });
    this.#waiters--;
    return durable;
  }

  /** Waits for all that is queued or owed now. */
  async drain(timeoutMs: number): Promise<boolean> {
    if (this.#stopped) return this.#parts.counters.pending === 0 && !this.#running;
    this.#waiting.push(...this.#parts.gaps.take());
    const last = this.#waiting.at(-1) ?? this.#batch?.entries.at(-1);
    if (last === undefined) return true;
    this.#retry?.now();
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, Math.min(timeoutMs, 2 ** 31 - 1), false);
      last.waiters ??= [];
      last.waiters.push((durable) => {
        clearTimeout(timer);
        resolve(durable);
      });
    });
  }

  /** Gives up. Entries that the store holds at this moment stay pending until it answers. */
  stop(): { lost: number; inDoubt: number } {
    this.#stopped = true;
    this.#parts.onBusy(false);
    this.#batch?.withdraw();
    const inDoubt = new Set(this.#batch?.inDoubt);
    const unwritten = [...(this.#batch?.entries ?? []), ...this.#waiting.splice(0)];
    for (const entry of unwritten) settle(entry, false);
    const lost = unwritten.filter(({ eventId, isGap }) => !isGap && !inDoubt.has(eventId)).length;
    this.#lose(lost);
    this.#retry?.now();
    return { lost, inDoubt: this.#parts.counters.pending };
  }

  async #run(): Promise<void> {
    for (this.#batch = this.#nextBatch(); this.#batch !== undefined; this.#batch = this.#nextBatch()) {
      for (let delay = FIRST_RETRY_MS; !this.#stopped && !(await this.#attempt(this.#batch)); delay *= 2) {
        await this.#pause(Math.min(delay, LAST_RETRY_MS));
      }
    }
    this.#running = false;
    if (this.#stopped) this.#lose(this.#parts.counters.pending);
    this.#parts.onBusy(false);
  }

  #nextBatch(): PendingBatch | undefined {
    if (this.#stopped) return undefined;
    const { gaps, counters } = this.#parts;
    this.#waiting.push(...gaps.take());
    let count = 0;
    for (let size = 0; count < this.#waiting.length && count < MAX_BATCH_ENTRIES && size < MAX_BATCH_SIZE; count++) {
      size += (this.#waiting[count] as Entry).size;
    }
    if (count === 0) return undefined;
    return new PendingBatch(this.#waiting.splice(0, count), {
      gapFor: (damage, time) => gaps.forDamage(damage, time),
      onDurable: (entry) => {
        if (entry.isGap) counters.gaps++;
        else {
          counters.pending--;
          counters.recorded++;
          this.#size -= entry.size;
        }
        settle(entry, true);
      },
    });
  }

  async #attempt(batch: PendingBatch): Promise<boolean> {
    const stalled = `The store has not answered for ${STALL_MS / 1000} seconds.`;
    // Counted in ticks, so that the time for which the caller blocks the event loop is not held against the store.
    let ticks = 0;
    const watchdog = setInterval(() => {
      if (++ticks === STALL_TICKS) this.#tell("store-stalled", stalled);
    }, STALL_MS / STALL_TICKS).unref();
    try {
      await this.#parts.store.append(batch);
      batch.complete();
      if (batch.entries.length > 0 && !this.#stopped) throw new Error("Its append resolved without sealing the batch.");
      this.#trouble = undefined;
      return true;
    } catch (cause) {
      this.#parts.counters.storeFailures++;
      this.#tell("store-failed", `The store failed. ${describeThrown(cause)}`, { cause });
      return false;
    } finally {
      clearInterval(watchdog);
    }
  }

  // One outage is retried many times, and each of its faults is told once.
  #tell(code: string, message: string, options?: { cause: unknown }): void {
    this.#trouble ??= { since: performance.now(), told: new Set() };
    if (this.#stopped || this.#trouble.told.has(message)) return;
    if (this.#trouble.told.size >= 100) this.#trouble.told.clear();
    this.#trouble.told.add(message);
    this.#parts.report(new AuditRecordError(code, message, options));
  }

  #pause(delay: number): Promise<void> {
    if (this.#stopped) return Promise.resolve();
    return new Promise((resolve) => {
      const now = (): void => {
        clearTimeout(timer);
        this.#retry = undefined;
        resolve();
      };
      const timer = setTimeout(now, delay);
      if (this.#waiters === 0 && performance.now() - (this.#trouble?.since ?? 0) > LINGER_MS) timer.unref();
      this.#retry = { timer, now };
    });
  }

  #lose(count: number): void {
    this.#parts.counters.pending -= count;
    this.#parts.counters.lost += count;
  }
}
