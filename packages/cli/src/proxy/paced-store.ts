import { setTimeout as delay } from "node:timers/promises";
import type { Store } from "@audit-record/recorder";

const REST_MS = 25;
const WORTH_AN_APPEND = 2000;

/**
 * A store that rests after each append, unless many events wait. An append costs far more than a call, so appends back
 * to back would take the processor from the calls. An event that comes to an idle store is still written at once.
 */
export function pacedStore(store: Store, countWaiting: () => number): Store {
  return {
    open: () => store.open(),
    async append(batch): Promise<void> {
      await store.append(batch);
      if (countWaiting() < WORTH_AN_APPEND) await delay(REST_MS);
    },
    close: () => store.close(),
  };
}
