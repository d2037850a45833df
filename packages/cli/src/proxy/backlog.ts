import { setTimeout as delay } from "node:timers/promises";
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
  let progress = { ...recorder.counters, at: performance.now() };

  function mustWait(): boolean {
    const counters = recorder.counters;
    const now = performance.now();
    if (counters.pending === 0 || counters.recorded > progress.recorded) progress = { ...counters, at: now };
    const working = counters.storeFailures === progress.storeFailures && now - progress.at < STALL_MS;
    return working && counters.pending >= MAX_WAITING_EVENTS;
  }

  async function wait(): Promise<void> {
    while (mustWait()) await delay(POLL_MS);
  }

  return () => (mustWait() ? wait() : undefined);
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
