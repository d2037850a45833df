import type { UnsealedRecord } from "@audit-record/chain";
import { type PreparedRecord, prepareRecord } from "@audit-record/chain/internal";
import { AuditRecordError, type Extension } from "@audit-record/core";
import { compileRules, type JsonObject } from "@audit-record/core/internal";
import type { Stamp } from "./ids.js";
import { quickPreparer } from "./prepare-quickly.js";
import { repairEvent } from "./repair-event.js";

/** The longest record that a verifier reads. */
export const MAX_RECORD_BYTES = 16 * 1024 * 1024;
// What sealing adds: two hashes and a key.
const LINK_BYTES = 160;

/** A checked record that waits for its place in the chain. It shares nothing with the event that it came from. */
export interface Entry {
  readonly eventId: string;
  readonly occurredAt: string;
  readonly prepared: PreparedRecord;
  /** Its length in characters, near enough. */
  readonly size: number;
  /** The recorder wrote it about its own losses. */
  readonly isGap: boolean;
  /** Undefined until its fate is known. */
  durable: boolean | undefined;
  waiters: ((durable: boolean) => void)[] | undefined;
}

/** Checks an event, repairs its text if need be, and throws if it is invalid even so. */
export type EntryMaker = (event: JsonObject, stamp: Stamp) => Entry;

export function entryMaker(extensions: readonly Extension[], kind: "event" | "gap"): EntryMaker {
  const rules = compileRules(extensions);
  const prepareQuickly = quickPreparer(rules);
  const prepare = (fields: JsonObject): PreparedRecord => prepareRecord(fields as unknown as UnsealedRecord, rules);

  return ({ principal_id, event_type, tool_name, outcome, extensions: data }, { event_id, occurred_at }) => {
    const fields = { event_id, occurred_at, principal_id, event_type, tool_name, outcome, extensions: data };
    let prepared: PreparedRecord;
    try {
      prepared = prepareQuickly(fields) ?? prepare(fields);
    } catch {
      prepared = prepare(repairEvent(fields, extensions));
    }
    const size = prepared.before.length + prepared.after.length + LINK_BYTES;
    if (size > MAX_RECORD_BYTES / 3) checkSize(prepared);
    const isGap = kind === "gap";
    return {
      eventId: event_id,
      occurredAt: occurred_at,
      prepared,
      size,
      isGap,
      durable: undefined,
      waiters: undefined,
    };
  };
}

/** Answers those who wait for an entry. The first answer stands. */
export function settle(entry: Entry, durable: boolean): void {
  entry.durable ??= durable;
  for (const waiter of entry.waiters ?? []) waiter(entry.durable);
  entry.waiters = undefined;
}

function checkSize({ before, after }: PreparedRecord): void {
  const bytes = Buffer.byteLength(before) + Buffer.byteLength(after) + LINK_BYTES;
  if (bytes <= MAX_RECORD_BYTES) return;
  throw new AuditRecordError("invalid-event", `Its record would take ${bytes} bytes, and the limit is 16 MiB.`);
}
