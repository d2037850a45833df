// Generated from registry/extensions/caller-governance.json by "npm run generate". Do not edit.
import type { Extension as $Extension } from "@audit-record/core";
import { isValidData as $isValidData, readTolerantly as $readTolerantly } from "@audit-record/core/internal";
import { entry as $entry } from "./entry.js";
import type { CallerGovernance, CallerGovernanceInput } from "./types.js";

export type { CallerGovernance, CallerGovernanceInput };

/**
 * The `caller-governance` extension, for the `extensions` option of sealing, recording and verifying.
 *
 * Who made a call, on whose behalf and for what purpose. An optional field is absent if the producer does not record it, and null if it does but the event had no value for it.
 *
 * @example
 * ```ts
 * const report = await verifyChain(lines, { extensions: [callerGovernance] });
 * ```
 */
export const callerGovernance: $Extension<"caller-governance", CallerGovernance, CallerGovernanceInput> = { type: "caller-governance", entry: $entry };

/**
 * Whether a verifier accepts this as the extension's data. It does not judge the record's outcome.
 *
 * @example
 * ```ts
 * if (!isCallerGovernance(record.extensions["caller-governance"])) console.log("absent or invalid");
 * ```
 */
export function isCallerGovernance(data: unknown): data is CallerGovernance {
  return $isValidData($entry, data);
}

/**
 * Reads the extension's data as a consumer should: a field or value that this version does not know counts as absent.
 *
 * @returns The known fields, or undefined if `data` is not an object.
 * @example
 * ```ts
 * const known = readCallerGovernance(record.extensions["caller-governance"]);
 * ```
 */
export function readCallerGovernance(data: unknown): Partial<CallerGovernance> | undefined {
  return $readTolerantly($entry, data) as Partial<CallerGovernance> | undefined;
}
