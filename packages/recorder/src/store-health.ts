import { AuditRecordError } from "@audit-record/core";
import { describeThrown, type Report } from "./report.js";

// A store's silence is measured in timer ticks, so that time for which the caller blocks the event loop is left out.
const TICK_MS = 100;
const STALL_MS = 2000;
const FAILING_PATIENCE_MS = 1000;
const MAX_TIMER_MS = 2 ** 31 - 1;
const MAX_REMEMBERED_FAULTS = 100;

/** Tracks whether a store is working, failing or stalled, and reports each fault of an outage once. */
export class StoreHealth {
  readonly #report: Report;
  #outage: { since: number; reported: Set<string> } | undefined;
  #progressCount = 0;
  #isFailing = false;

  constructor(report: Report) {
    this.#report = report;
  }

  /** How long ago the store first failed or stalled, or undefined if it is working. */
  get troubledForMs(): number | undefined {
    return this.#outage && performance.now() - this.#outage.since;
  }

  /** Waits for an append, and reports a stall if the store shows no progress meanwhile. */
  async watch(append: Promise<void>): Promise<void> {
    const message = `The store has not answered for ${STALL_MS / 1000} seconds.`;
    const watchdog = this.#onIdleTick((idleMs) => {
      if (idleMs === STALL_MS) this.#noteFault(new AuditRecordError("store-stalled", message));
    }).unref();
    try {
      await append;
    } finally {
      clearInterval(watchdog);
    }
  }

  /** Resolves after `totalMs`, or once the store has made no progress for `idleMs`. It never does after an abort. */
  timeout(totalMs: number, idleMs: number | undefined, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const timers = [setTimeout(resolve, Math.min(totalMs, MAX_TIMER_MS))];
      if (idleMs !== undefined) {
        const patienceMs = (): number => (this.#isFailing ? Math.min(idleMs, FAILING_PATIENCE_MS) : idleMs);
        timers.push(this.#onIdleTick((elapsedMs) => elapsedMs >= patienceMs() && resolve()));
      }
      signal.addEventListener("abort", () => timers.forEach(clearTimeout));
    });
  }

  /** The store is alive, though it may still be busy with other writers. */
  noteProgress(): void {
    // A store with a full disk gets its turn and then fails at every attempt, and nobody should wait for that for ever.
    if (!this.#isFailing) this.#progressCount++;
  }

  noteSuccess(): void {
    this.#isFailing = false;
    this.noteProgress();
    this.#outage = undefined;
  }

  noteFailure(cause: unknown): void {
    this.#isFailing = true;
    this.#noteFault(new AuditRecordError("store-failed", `The store failed. ${describeThrown(cause)}`, { cause }));
  }

  #noteFault(error: AuditRecordError): void {
    this.#outage ??= { since: performance.now(), reported: new Set() };
    const { reported } = this.#outage;
    if (reported.has(error.message)) return;
    if (reported.size >= MAX_REMEMBERED_FAULTS) reported.clear();
    reported.add(error.message);
    this.#report(error);
  }

  // Calls back at each tick with the time since the store last made progress.
  #onIdleTick(callback: (idleMs: number) => void): NodeJS.Timeout {
    let seen = this.#progressCount;
    let idleMs = 0;
    return setInterval(() => {
      idleMs = seen === this.#progressCount ? idleMs + TICK_MS : 0;
      seen = this.#progressCount;
      callback(idleMs);
    }, TICK_MS);
  }
}
