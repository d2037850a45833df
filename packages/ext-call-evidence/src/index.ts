// Generated from registry/extensions/call-evidence.json by "npm run generate". Do not edit.
import type { Extension as $Extension } from "@audit-record/core";
import { isValidData as $isValidData, readTolerantly as $readTolerantly } from "@audit-record/core/internal";
import { entry as $entry } from "./entry.js";
import type { CallEvidence, CallEvidenceInput } from "./types.js";

export type { CallEvidence, CallEvidenceInput };

/**
 * The `call-evidence` extension, for the `extensions` option of sealing, recording and verifying.
 *
 * A salted commitment to a call's arguments or result, whose bytes are kept outside the chain so that they can be erased. The record of an erasure commits to the list of what it destroyed.
 *
 * @example
 * ```ts
 * const report = await verifyChain(lines, { extensions: [callEvidence] });
 * ```
 */
export const callEvidence: $Extension<"call-evidence", CallEvidence, CallEvidenceInput> = { type: "call-evidence", entry: $entry };

/**
 * Whether a verifier accepts this as the extension's data. It does not judge the record's outcome.
 *
 * @example
 * ```ts
 * if (!isCallEvidence(record.extensions["call-evidence"])) console.log("absent or invalid");
 * ```
 */
export function isCallEvidence(data: unknown): data is CallEvidence {
  return $isValidData($entry, data);
}

/**
 * Reads the extension's data as a consumer should: a field or value that this version does not know counts as absent.
 *
 * @returns The known fields, or undefined if `data` is not an object.
 * @example
 * ```ts
 * const known = readCallEvidence(record.extensions["call-evidence"]);
 * ```
 */
export function readCallEvidence(data: unknown): Partial<CallEvidence> | undefined {
  return $readTolerantly($entry, data) as Partial<CallEvidence> | undefined;
}
