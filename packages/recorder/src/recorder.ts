import { AuditRecordError, type Extension } from "@audit-record/core";
import { isObject, quote } from "@audit-record/core/internal";
import { callAtExit } from "./at-exit.js";
import { type Entry, entryMaker } from "./entry.js";
import { Gaps, refuseForgedGap } from "./gaps.js";
import { followUpId, type Stamp, stamp } from "./ids.js";
import { Queue } from "./queue.js";
import { countEvents, describeThrown, reporter } from "./report.js";
import type { Counters, Receipt, Recorder, RecorderOptions } from "./types.js";

const DEFAULT_QUEUE_LIMIT = 100_000;
const DEFAULT_TIMEOUT_MS = 10_000;

/**
 * Creates a recorder. Recording never blocks or fails the caller: a fault goes to `onError` at once, and whatever was
 * lost is owned up to in the trail by an `audit_gap` record.
 *
 * @throws `invalid-option`.
 * @example
 * ```ts
 * const recorder = createRecorder({ store: directoryStore("./trail"), extensions: [callerGovernance] });
 * recorder.record({
 *   principal_id: "svc-billing",
 *   event_type: "tool_call",
 *   tool_name: "export",
 *   outcome: "allowed",
 *   extensions: { "caller-governance": { purpose_declared: "month end", sources_touched: ["crm"] } },
 * });
 * await recorder.close();
 * ```
 */
export function createRecorder<E extends Extension>(options: RecorderOptions<E>): Recorder<E> {
  checkOptions(options);
  const { store, queueLimit: limit = DEFAULT_QUEUE_LIMIT } = options;
  const counters: Counters = { recorded: 0, pending: 0, lost: 0, invalid: 0, gaps: 0, storeFailures: 0 };
  const report = reporter(options.onError);
  const makeEntry = entryMaker(options.extensions, "event");
  const gaps = new Gaps(options as RecorderOptions, report);
  const queue = new Queue({ store, gaps, counters, report, limit, onBusy: (busy) => callAtExit(reportExit, busy) });
  let closing: Promise<boolean> | undefined;

  function record(event: unknown): Receipt {
    const own = stamp();
    let entry: Entry;
    try {
      entry = toEntry(event, own);
    } catch (cause) {
      counters.invalid++;
      gaps.count("invalid-event", own.occurred_at);
      const message = `An invalid event was not recorded. ${describeThrown(cause)}`;
      return refuse(own, new AuditRecordError("invalid-event", message, { cause, findings: findingsOf(cause) }), true);
    }
    if (closing !== undefined) {
      return refuse(own, new AuditRecordError("recorder-closed", "An event came after close(), and is lost."), true);
    }
    if (queue.offer(entry)) return { eventId: own.event_id, error: undefined, durable: () => queue.wait(entry) };
    const isFirst = gaps.count(queue.troubled ? "store-failure" : "overflow", own.occurred_at);
    const message = `The queue is full with ${countEvents(counters.pending)}. New ones are lost until the store takes some.`;
    return refuse(own, new AuditRecordError("queue-full", message), isFirst);
  }

  function toEntry(event: unknown, own: Stamp): Entry {
    if (!isObject(event)) throw new AuditRecordError("invalid-event", `Expected an object, found ${quote(event)}.`);
    const { follows } = event;
    if (follows !== undefined && follows !== null) own.event_id = followUpId(follows);
    const entry = makeEntry(event, own);
    refuseForgedGap(entry);
    return entry;
  }

  function refuse({ event_id }: Stamp, error: AuditRecordError, isNews: boolean): Receipt {
    counters.lost++;
    queue.wake();
    if (isNews) report(error);
    return { eventId: event_id, error, durable: () => Promise.resolve(false) };
  }

  async function close(timeoutMs: number): Promise<boolean> {
    const drained = await queue.drain(timeoutMs);
    const { lost, inDoubt } = queue.stop();
    if (!drained) {
      const doubt = inDoubt > 0 ? `, and ${countEvents(inDoubt)} that it had begun to write may be` : "";
      const message = `The recorder closed before the store had caught up: ${countEvents(lost)} lost${doubt}. The trail does not say so.`;
      report(new AuditRecordError("events-lost", message));
    }
    await closeStore();
    return drained;
  }

  // A write to a disk that hangs cannot be cut short, and a store of someone else's may hang too.
  async function closeStore(): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    try {
      await Promise.race([store.close(), new Promise((resolve) => (timer = setTimeout(resolve, 1000)))]);
    } catch (cause) {
      report(new AuditRecordError("store-failed", `The store failed to close. ${describeThrown(cause)}`, { cause }));
    }
    clearTimeout(timer);
  }

  function reportExit(): void {
    const unwritten = counters.pending > 0 ? countEvents(counters.pending) : "an audit_gap record";
    const message = `The process is exiting with ${unwritten} not known to be written. Await close() before exiting.`;
    report(new AuditRecordError("events-lost", message));
  }

  return {
    record,
    flush: async (limits) => closing ?? queue.drain(limits?.timeoutMs ?? DEFAULT_TIMEOUT_MS),
    close(limits): Promise<boolean> {
      closing ??= close(limits?.timeoutMs ?? DEFAULT_TIMEOUT_MS);
      return closing;
    },
    get counters(): Counters {
      return { ...counters };
    },
  };
}

function checkOptions(options: Pick<RecorderOptions, "store" | "queueLimit">): void {
  if (typeof options?.store?.append !== "function") {
    throw new AuditRecordError("invalid-option", '`store` must be a store, such as directoryStore("./trail").');
  }
  const { queueLimit = DEFAULT_QUEUE_LIMIT } = options;
  if (!Number.isSafeInteger(queueLimit) || queueLimit < 1) {
    const message = `\`queueLimit\` must be a whole number above 0, but is ${quote(queueLimit)}.`;
    throw new AuditRecordError("invalid-option", message);
  }
}

// A getter may throw anything, even a proxy that throws in turn.
function findingsOf(thrown: unknown): AuditRecordError["findings"] {
  try {
    return thrown instanceof AuditRecordError ? thrown.findings : [];
  } catch {
    return [];
  }
}
