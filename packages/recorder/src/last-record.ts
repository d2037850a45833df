import { hashRecord } from "@audit-record/chain";
import { FORMATS, parseObject } from "@audit-record/core/internal";

/** What a writer needs to know of the record that it will link to. */
export interface LastRecord {
  /** Its stored `event_hash`. */
  hash: string;
  /** Whether the stored hash matches the record's text. */
  intact: boolean;
  occurredAt: string | undefined;
}

/** Reads a chain's last record. Returns undefined if the text has no SHA-256 `event_hash` to link to. */
export function inspectLastRecord(text: string): LastRecord | undefined {
  const parsed = parseObject(text);
  if (!parsed.ok) return undefined;
  const { event_hash: hash, occurred_at: time } = parsed.value;
  if (typeof hash !== "string" || !/^[0-9a-f]{64}$/.test(hash)) return undefined;
  const computed = hashRecord(text);
  const occurredAt = typeof time === "string" && FORMATS.timestamp.test(time) ? time : undefined;
  return { hash, intact: computed.ok && computed.hash === hash, occurredAt };
}
