import { performance } from "node:perf_hooks";
import { setTimeout as delay, setImmediate } from "node:timers/promises";
import type { Counters, Recorder } from "@audit-record/recorder";

/** Backlogs, in events. The recorder's queue holds 100,000, and the session's close may add 30,000 at once. */
const BEHIND = 20_000;
const FAR_BEHIND = 60_000;
const NEARLY_FULL = 95_000;
/** How long input waits for the store's next write, unless the backlog is far behind. */
const PATIENCE_MS = 100;
/** A store has stalled after this long, if it had our whole attention for some of that time. */
const STALL_MS = 2000;
const STALL_IDLE_MS = 250;
const POLL_MS = 5;

interface Moment extends Counters {
  time: number;
  /** The clock that stops while we work. Time that we spend on a flood is not the store's fault. */
  idleTime: number;
}

/**
 * Keeps a flood of calls from overflowing the queue of a store that works: the function returned gives a promise while
 * input should wait. A store that has failed or stalled holds nothing up (§2.9), and nor does the backlog that it left.
 */
export function floodGate(recorder: Pick<Recorder, "counters">): () => Promise<void> | undefined {
  const observe = (): Moment => ({
    ...recorder.counters,
    time: performance.now(),
    idleTime: performance.nodeTiming.idleTime,
  });
  let progress = observe();
  let leftByOutage = 0;

  function assess(): "ahead" | "hold" | "pass" {
    const now = observe();
    if (progress.pending === 0 || now.recorded > progress.recorded) progress = now;
    if (now.pending < BEHIND) {
      leftByOutage = 0;
      return "ahead";
    }
    const waited = now.idleTime - progress.idleTime;
    const stalled = now.time - progress.time >= STALL_MS && waited >= STALL_IDLE_MS;
    if (stalled || now.storeFailures > progress.storeFailures) {
      leftByOutage = Math.min(now.pending, NEARLY_FULL);
      return "pass";
    }
    if (now.pending <= leftByOutage) return "pass";
    return waited < PATIENCE_MS || now.pending >= FAR_BEHIND ? "hold" : "pass";
  }

  async function wait(): Promise<void> {
    // Even a stalled store gets its turn, since Node.js would read megabytes of input before anything else.
    await setImmediate();
    while (assess() === "hold") await delay(POLL_MS);
  }

  return () => (assess() === "ahead" ? undefined : wait());
}
