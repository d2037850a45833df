// Generated from registry/extensions/call-evidence.json by "npm run generate". Do not edit.
/**
 * A salted commitment to a call's arguments or result, whose bytes are kept outside the chain so that they can be erased. The record of an erasure commits to the list of what it destroyed.
 */
export type CallEvidence = {
  /**
   * The SHA-256 of 32 random bytes followed by the bytes kept. It is null if nothing was kept.
   */
  payload_commitment?: string | null;
  /**
   * Whether all of the payload was kept, only its beginning, or none of it.
   */
  payload_state?: "whole" | "cut" | "not-kept";
  /**
   * Whether members were removed from the payload before it was kept.
   */
  payload_redacted?: boolean;
  /**
   * How an erasure chose its payloads.
   */
  erased_by?: "event" | "principal" | "age";
  /**
   * How many payloads an erasure destroys, in decimal.
   */
  erased_count?: string;
  /**
   * The SHA-256 of the list of the commitments whose payloads an erasure destroys. Each is followed by a line feed.
   */
  erased_list?: string;
}

/**
 * {@link CallEvidence} as a writer may give it: a set may be an array, which sealing encodes.
 */
export type CallEvidenceInput = {
  /**
   * The SHA-256 of 32 random bytes followed by the bytes kept. It is null if nothing was kept.
   */
  payload_commitment?: string | null;
  /**
   * Whether all of the payload was kept, only its beginning, or none of it.
   */
  payload_state?: "whole" | "cut" | "not-kept";
  /**
   * Whether members were removed from the payload before it was kept.
   */
  payload_redacted?: boolean;
  /**
   * How an erasure chose its payloads.
   */
  erased_by?: "event" | "principal" | "age";
  /**
   * How many payloads an erasure destroys, in decimal.
   */
  erased_count?: string;
  /**
   * The SHA-256 of the list of the commitments whose payloads an erasure destroys. Each is followed by a line feed.
   */
  erased_list?: string;
}
