import { performance } from "node:perf_hooks";
import { setTimeout as delay, setImmediate } from "node:timers/promises";
import type { Recorder } from "@audit-record/recorder";

/** A fifth of what the recorder's queue holds. */
const MAX_WAITING_EVENTS = 20_000;
const STALL_MS = 2000;
const POLL_MS = 5;
const CLOSING_PATIENCE_SECONDS = 5;

/**
 * Keeps a flood of calls from overflowing the queue of a store that works: the function returned gives a promise while
 * input should wait. A store that has failed or stalled holds nothing up (§2.9).
 */
export function floodGate(recorder: Recorder): () => Promise<void> | undefined {
  let progress = { ...recorder.counters, at: idleTime() };

  function assess(): "ahead" | "behind" | "stuck" {
    const counters = recorder.counters;
    const now = idleTime();
    if (counters.pending === 0 || counters.recorded > progress.recorded) progress = { ...counters, at: now };
    if (counters.pending < MAX_WAITING_EVENTS) return "ahead";
    return counters.storeFailures === progress.storeFailures && now - progress.at < STALL_MS ? "behind" : "stuck";
  }

  async function wait(): Promise<void> {
    // Even a stuck store gets its turn, since Node.js would read megabytes of input before anything else.
    await setImmediate();
    while (assess() === "behind") await delay(POLL_MS);
  }

  return () => (assess() === "ahead" ? undefined : wait());
}

/** Waits for as long as the store makes progress. A failing store gets one second, and a silent one a few. */
export async function closeRecorder(recorder: Recorder): Promise<void> {
  for (let idle = 0; idle < CLOSING_PATIENCE_SECONDS; ) {
    const before = recorder.counters;
    if (await recorder.flush({ timeoutMs: 1000 })) break;
    const after = recorder.counters;
    if (after.recorded > before.recorded) idle = 0;
    else if (after.storeFailures > before.storeFailures) break;
    else idle++;
  }
  await recorder.close({ timeoutMs: 0 });
}

/** The clock for a stall. Time that we spend on the flood is not the store's fault. */
function idleTime(): number {
  return performance.nodeTiming.idleTime;
}
