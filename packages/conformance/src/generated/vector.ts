// Generated from registry/core/vector.schema.json by "npm run generate". Do not edit.
/**
 * A file of conformance vectors.
 */
export interface VectorFile {
  /**
   * Where the file came from.
   */
  $comment?: string;
  /**
   * The version of this layout.
   */
  format: 1;
  /**
   * In an extension's file, the registry entry that its vectors come from.
   */
  entry?: {
    [k: string]: unknown;
  };
  /**
   * The vectors.
   */
  vectors: Vector[];
}
/**
 * One request, and the answer that it should get.
 */
export interface Vector {
  /**
   * A name that stays the same between releases.
   */
  id: string;
  /**
   * The contract's conformance class.
   */
  requirement: "C-REC-1" | "C-REC-2" | "C-REC-3" | "C-REC-4" | "C-REC-5" | "C-REC-6" | "C-REC-7";
  /**
   * The numbered requirement or ruling in spec/.
   */
  rule: string;
  /**
   * `must` if the contract says so, `ruling` if only this project does.
   */
  level: "must" | "ruling";
  /**
   * One sentence on the mistake that fails this vector.
   */
  catches: string;
  /**
   * The extensions that an implementation has to know for the vector to apply.
   */
  extensions: string[];
  /**
   * What the implementation is asked.
   */
  request: RecordRequest | VerifyRequest | ManifestRequest | EmitRequest;
  expected: Expected;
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
/**
 * What it should answer.
 */
export interface Expected {
  /**
   * False if it should refuse.
   */
  ok: boolean;
  /**
   * The canonical form.
   */
  canonical?: string;
  /**
   * The hash.
   */
  hash?: string;
  /**
   * True if a refusal passes too, so that only a wrong answer fails.
   */
  or_refusal?: boolean;
}
