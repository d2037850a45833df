import { setTimeout as delay } from "node:timers/promises";
import type { Store } from "@audit-record/recorder";

const MIN_REST_MS = 25;
const MAX_REST_MS = 250;
/** On a busy machine an append lasts for many calls, so the rest grows with it. */
const REST_PER_APPEND = 4;
/** Below this, calls are too few to be slowed much, and the next is better written soon. */
const STEADY_TRAFFIC = 10;
const WORTH_AN_APPEND = 2000;

/**
 * A store that rests after each append, unless many events wait. An append costs far more than a call, so appends back
 * to back would take the processor from the calls. An event that comes to an idle store is still written at once.
 */
export function pacedStore(store: Store, countWaiting: () => number): Store {
  return {
    open: () => store.open(),
    async append(batch): Promise<void> {
      const start = performance.now();
      await store.append(batch);
      const waiting = countWaiting();
      if (waiting >= WORTH_AN_APPEND) return;
      const rest = waiting < STEADY_TRAFFIC ? 0 : REST_PER_APPEND * (performance.now() - start);
      await delay(Math.min(Math.max(rest, MIN_REST_MS), MAX_REST_MS));
    },
    close: () => store.close(),
  };
}
