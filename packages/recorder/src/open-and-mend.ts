import { PendingBatch } from "./batch.js";
import { Gaps } from "./gaps.js";
import type { Report } from "./report.js";
import type { Store } from "./store.js";

/** Opens a store and repairs a damaged end at once. Otherwise the gap record would wait for the next event. */
export async function openAndMend(store: Store, report: Report): Promise<void> {
  const gaps = new Gaps({ extensions: [] }, report);
  await store.append(new PendingBatch([], { gapFor: (damage, time) => gaps.forDamage(damage, time), onDurable() {} }));
}
