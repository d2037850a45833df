import type { UnsealedRecord } from "@audit-record/chain";
import { type PreparedRecord, prepareRecord, quickPreparer } from "@audit-record/chain/internal";
import { AuditRecordError, type Extension } from "@audit-record/core";
import { compileRules, type JsonObject, MAX_RECORD_BYTES } from "@audit-record/core/internal";
import type { Stamp } from "./ids.js";
import { repairEvent } from "./repair-event.js";

// Sealing adds two hashes and a key.
const LINK_BYTES = 160;

/** A checked record that waits for its place in the chain. It shares nothing with the event that it came from. */
export interface Entry {
  readonly eventId: string;
  readonly occurredAt: string;
  readonly prepared: PreparedRecord;
  /** The approximate length of the sealed record, in characters. */
  readonly size: number;
}

/** Checks an event, repairs its text if need be, and throws if it is invalid even so. */
export type EntryMaker = (event: JsonObject, stamp: Stamp) => Entry;

/** Makes entries of events that carry these extensions. */
export function entryMaker(extensions: readonly Extension[]): EntryMaker {
  const rules = compileRules(extensions);
  const prepareQuickly = quickPreparer(rules);
  const prepare = (fields: JsonObject): PreparedRecord => prepareRecord(fields as unknown as UnsealedRecord, rules);

  return ({ principal_id, event_type, tool_name, outcome, extensions: data }, stamp) => {
    const { event_id, occurred_at } = stamp;
    const fields = { event_id, occurred_at, principal_id, event_type, tool_name, outcome, extensions: data };
    let prepared: PreparedRecord;
    try {
      prepared = prepareQuickly(fields) ?? prepare(fields);
    } catch {
      prepared = prepare(repairEvent(fields, extensions));
    }
    const entry = toEntry(stamp, prepared);
    // A character takes at most three bytes, so only a long record needs its bytes counted.
    if (entry.size > MAX_RECORD_BYTES / 3) checkSize(prepared);
    return entry;
  };
}

/** The entry for a record that has been checked already. */
export function toEntry({ event_id, occurred_at }: Stamp, prepared: PreparedRecord): Entry {
  const size = prepared.before.length + prepared.after.length + LINK_BYTES;
  return { eventId: event_id, occurredAt: occurred_at, prepared, size };
}

function checkSize({ before, after }: PreparedRecord): void {
  const bytes = Buffer.byteLength(before) + Buffer.byteLength(after) + LINK_BYTES;
  if (bytes <= MAX_RECORD_BYTES) return;
  throw new AuditRecordError("invalid-event", `Its record would take ${bytes} bytes, and the limit is 16 MiB.`);
}
