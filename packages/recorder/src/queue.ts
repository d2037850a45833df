import { AuditRecordError } from "@audit-record/core";
import type { Backlog, Unwritten, Work } from "./backlog.js";
import { PendingBatch } from "./batch.js";
import type { Gaps } from "./gaps.js";
import { describeThrown, type Report } from "./report.js";
import type { Place } from "./segment.js";
import type { Store } from "./store.js";
import { StoreHealth } from "./store-health.js";
import type { Counters, WaitOptions } from "./types.js";

const DEFAULT_TIMEOUT_MS = 10_000;
const CLOSE_TIMEOUT_MS = 1000;
const RETRY_MS = { first: 10, longest: 500 };
// An append costs far more than an event, so a journal's events gather for a few times as long as the last one took.
const REST = { timesAppend: 4, shortestMs: 25, longestMs: 250 };
// For this long, a failing store keeps alive a process that has nothing else to do.
const LINGER_MS = 5000;
// Callers are asked to wait while the backlog is fuller than this.
const HIGH_WATER = 0.25;

export interface QueueParts {
  store: Store;
  backlog: Backlog;
  gaps: Gaps;
  counters: Counters;
  report: Report;
  /** Hears when the queue gets work, and when it has finished all of it. */
  onBusy?(busy: boolean): void;
}

/**
 * Moves a backlog to the store in order, one batch at a time, and tells callers when to wait. A batch is retried until
 * it is written. It is never given up while its append runs, for that append may yet succeed.
 */
export class Queue {
  readonly #parts: QueueParts;
  readonly #health: StoreHealth;
  #batch: PendingBatch | undefined;
  #running: Promise<void> | undefined;
  #isStopped = false;
  /** How many callers wait for the store to take something. */
  #waiting = 0;
  #pause: { timer: NodeJS.Timeout; isRest: boolean; end(): void } | undefined;
  /** How full an outage left the backlog. Callers are not held up while it is written. */
  #leftByOutage = 0;
  #held: { dropNothing: boolean; release(): void }[] = [];

  constructor(parts: QueueParts) {
    this.#parts = parts;
    this.#health = new StoreHealth((error) => {
      if (!this.#isStopped) parts.report(error);
      this.#releaseHeld();
    });
  }

  /** Whether the store has failed or stalled since it last took a batch. */
  get isTroubled(): boolean {
    return this.#health.troubledForMs !== undefined;
  }

  /** Starts writing, once the caller's own work has had its turn. */
  wake(): void {
    if (this.#pause?.isRest && this.#isUrgent()) this.#pause.end();
    if (this.#running || this.#isStopped) return;
    this.#parts.onBusy?.(true);
    this.#running = new Promise((resolve) => setImmediate(resolve)).then(() => this.#run());
  }

  /** A promise while the caller should take no more input. */
  ready(dropNothing: boolean): Promise<void> | undefined {
    if (!this.#mustHold(dropNothing)) return undefined;
    return this.#keepWorking(new Promise((release) => this.#held.push({ dropNothing, release })));
  }

  /** Resolves to whether an entry is durable, once that is known. */
  waitFor({ segment, index }: Place): Promise<boolean> {
    return this.#keepWorking(segment.wait(index));
  }

  /** Waits for all that is queued or owed now, and says whether the store took it in time. */
  async flush(options: WaitOptions | undefined): Promise<boolean> {
    const { timeoutMs, idleTimeoutMs } = options ?? {};
    const { backlog } = this.#parts;
    backlog.queueGaps();
    // Dead writers' segments go first, so they need a wait of their own only if nothing follows them.
    const written = backlog.last?.wait() ?? (backlog.leftovers && this.#running?.then(() => true));
    if (written === undefined) return true;
    this.#pause?.end();
    const limit = new AbortController();
    const totalMs = timeoutMs ?? (idleTimeoutMs === undefined ? DEFAULT_TIMEOUT_MS : Number.POSITIVE_INFINITY);
    const timedOut = this.#health.timeout(totalMs, idleTimeoutMs, limit.signal).then(() => false);
    return this.#keepWorking(Promise.race([written, timedOut])).finally(() => limit.abort());
  }

  /** Gives up on all that is unwritten. */
  stop(): Unwritten {
    this.#isStopped = true;
    this.#parts.onBusy?.(false);
    this.#batch?.withdraw();
    this.#pause?.end();
    this.#releaseHeld();
    return this.#parts.backlog.abandon(new Set(this.#batch?.inDoubt));
  }

  /** Closes the store, without waiting long: a write to a disk that hangs cannot be cut short. */
  async closeStore(): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    try {
      const timedOut = new Promise((resolve) => (timer = setTimeout(resolve, CLOSE_TIMEOUT_MS)));
      await Promise.race([this.#parts.store.close(), timedOut]);
    } catch (cause) {
      const message = `The store failed to close. ${describeThrown(cause)}`;
      this.#parts.report(new AuditRecordError("store-failed", message, { cause }));
    }
    clearTimeout(timer);
  }

  async #run(): Promise<void> {
    const { backlog } = this.#parts;
    while (!this.#isStopped) {
      const work = backlog.next();
      if (work === undefined) break;
      const start = performance.now();
      await this.#write(work);
      this.#releaseHeld();
      if (work.segment.kind === "leftover" || this.#isUrgent()) continue;
      const restMs = Math.max(REST.timesAppend * (performance.now() - start), REST.shortestMs);
      await this.#sleep(Math.min(restMs, REST.longestMs), { isRest: true });
    }
    this.#running = undefined;
    // The store has now answered, so whatever it did not confirm is no longer in doubt.
    if (this.#isStopped) backlog.loseFromMemory(backlog.eventsInMemoryOnly);
    this.#parts.onBusy?.(false);
  }

  async #write({ segment, entries }: Work): Promise<void> {
    const { backlog, gaps } = this.#parts;
    let isSkipped = false;
    const batch: PendingBatch = new PendingBatch(
      entries,
      {
        gapFor: (damage, time) => gaps.forDamage(damage, time),
        onDurable: (durable) => backlog.markDurable(segment, durable),
        onProgress: () => this.#health.noteProgress(),
        beforeSeal(previousHash): void {
          isSkipped = !backlog.beforeSeal(segment, previousHash);
          if (isSkipped) batch.withdraw();
        },
      },
      segment.file?.sealedAfter,
    );
    this.#batch = batch;
    for (let delay = RETRY_MS.first; !this.#isStopped && !(await this.#attempt(batch)); delay *= 2) {
      await this.#sleep(Math.min(delay, RETRY_MS.longest), { isRest: false });
    }
    this.#batch = undefined;
    // After a stop the journal may have a new owner, who will ask the store what it holds.
    if (!isSkipped && !this.#isStopped) backlog.finish(segment);
  }

  async #attempt(batch: PendingBatch): Promise<boolean> {
    const { store, backlog, counters } = this.#parts;
    try {
      await this.#health.watch(store.append(batch));
      batch.complete();
      if (!batch.isFinished) throw new Error("Its append resolved without sealing the batch.");
    } catch (cause) {
      counters.storeFailures++;
      this.#health.noteFailure(cause);
      return false;
    }
    if (this.isTroubled) {
      this.#leftByOutage = backlog.fullness;
      // Other writers may have given up and exited during the same outage.
      backlog.leftovers?.scanSoon();
    }
    this.#health.noteSuccess();
    return true;
  }

  #isUrgent(): boolean {
    return this.#waiting > 0 || !this.#parts.backlog.canWait || this.#parts.backlog.fullness > HIGH_WATER;
  }

  #mustHold(dropNothing: boolean): boolean {
    const { fullness } = this.#parts.backlog;
    if (fullness <= HIGH_WATER) this.#leftByOutage = 0;
    if (fullness <= HIGH_WATER || this.#isStopped) return false;
    return dropNothing || (!this.isTroubled && fullness > Math.min(this.#leftByOutage, 0.95));
  }

  #releaseHeld(): void {
    this.#held = this.#held.filter(({ dropNothing, release }) => {
      const mustHold = this.#mustHold(dropNothing);
      if (!mustHold) release();
      return mustHold;
    });
  }

  // While a caller waits, the queue takes no rest, and its retries keep the process alive.
  async #keepWorking<T>(wait: Promise<T>): Promise<T> {
    this.#waiting++;
    if (this.#pause?.isRest) this.#pause.end();
    this.#pause?.timer.ref();
    try {
      return await wait;
    } finally {
      this.#waiting--;
    }
  }

  #sleep(milliseconds: number, { isRest }: { isRest: boolean }): Promise<void> {
    if (this.#isStopped) return Promise.resolve();
    return new Promise((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        this.#pause = undefined;
        resolve();
      };
      const timer = setTimeout(end, milliseconds);
      if (this.#waiting === 0 && (this.#health.troubledForMs ?? 0) > LINGER_MS) timer.unref();
      this.#pause = { timer, isRest, end };
    });
  }
}
