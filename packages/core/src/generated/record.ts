// Generated from registry/core/record.schema.json by "npm run generate". Do not edit.
/**
 * What became of the event: it went ahead, was refused, is on hold, or governance itself failed.
 */
export type Outcome = "allowed" | "denied" | "deferred" | "error";

/**
 * One governed event, sealed into a chain. Readers ignore top-level fields that they do not know.
 */
export interface AuditRecord {
  /**
   * An opaque id that no other record of the chain has.
   */
  event_id: string;
  /**
   * When the event happened by the recorder's clock, as `YYYY-MM-DDTHH:MM:SS.mmmZ`.
   */
  occurred_at: string;
  /**
   * The identity that the event is attributed to.
   */
  principal_id: string;
  /**
   * The kind of event, from the vocabulary of one of the record's extensions.
   */
  event_type: string;
  /**
   * The tool that was acted on, or null if there was none.
   */
  tool_name: string | null;
  outcome: Outcome;
  /**
   * Each extension's data, under its registered type id.
   */
  extensions: Record<string, Record<string, string | boolean | null>>;
  /**
   * The `event_hash` of the record before, or null at the start of a segment.
   */
  previous_hash: string | null;
  /**
   * The hash of this record's canonical form, in lowercase hex.
   */
  event_hash: string;
  /**
   * Reserved for external anchoring, and never hashed.
   */
  anchor_witness?: null;
}
