// Generated from registry/core/adapter-request.schema.json by "npm run generate". Do not edit.
/**
 * One line that the harness writes to an adapter.
 */
export type AdapterRequest = HelloRequest | RecordRequest | VerifyRequest | ManifestRequest | EmitRequest;

/**
 * The first request to a newly started adapter.
 */
export interface HelloRequest {
  /**
   * The operation.
   */
  op: "hello";
  /**
   * The protocol's version.
   */
  protocol: 1;
}
/**
 * Asks for one record's canonical form, or for the SHA-256 of that form.
 */
export interface RecordRequest {
  /**
   * The operation.
   */
  op: "canonicalize" | "hash";
  /**
   * The record's JSON text. Only `event_hash` may be absent.
   */
  record: string;
}
/**
 * Asks whether records are one conforming, consistent SHA-256 segment.
 */
export interface VerifyRequest {
  /**
   * The operation.
   */
  op: "verify";
  /**
   * Each record's JSON text, in order.
   */
  records: string[];
}
/**
 * Asks whether a manifest meets C-REC-7 and names a hash that is allowed.
 */
export interface ManifestRequest {
  /**
   * The operation.
   */
  op: "manifest";
  /**
   * The manifest's JSON text.
   */
  manifest: string;
}
/**
 * Asks for a new segment that records these events.
 */
export interface EmitRequest {
  /**
   * The operation.
   */
  op: "emit";
  /**
   * The events, in order.
   */
  events: ScriptedEvent[];
}
/**
 * Something that happened, for a recorder to record.
 */
export interface ScriptedEvent {
  /**
   * Who acted.
   */
  principal_id: string;
  /**
   * What kind of event it was.
   */
  event_type: string;
  /**
   * The target, if there is one.
   */
  tool_name: string | null;
  /**
   * What became of it.
   */
  outcome: "allowed" | "denied" | "deferred" | "error";
  /**
   * Each extension's data, by type id.
   */
  extensions: {
    [k: string]: {
      [k: string]: string | boolean | null;
    };
  };
  /**
   * A time that the caller claims. The recorder must not use it.
   */
  occurred_at?: string;
}
