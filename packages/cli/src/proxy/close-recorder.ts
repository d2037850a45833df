import type { Recorder } from "@audit-record/recorder";
import type { Invocation } from "../io.js";
import { warn } from "../say.js";

const PATIENCE_SECONDS = 5;

/** Waits for as long as the store makes progress. A failing store gets one second, and a silent one a few. */
export async function closeRecorder(io: Invocation, recorder: Recorder): Promise<void> {
  for (let idle = 0; idle < PATIENCE_SECONDS; ) {
    const before = recorder.counters;
    if (await recorder.flush({ timeoutMs: 1000 })) break;
    const after = recorder.counters;
    if (after.recorded > before.recorded) idle = 0;
    else if (after.storeFailures > before.storeFailures) break;
    // A host may kill us before our patience ends, as the SDK's clients do after 4 seconds.
    else if (idle++ === 0) {
      warn(io, `The store has not answered. If the proxy is killed now, unwritten events are lost: ${after.pending}.`);
    }
  }
  await recorder.close({ timeoutMs: 0 });
}
