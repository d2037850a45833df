// Generated from registry/extensions/admission-control.json by "npm run generate". Do not edit.
import type { Extension as $Extension } from "@audit-record/core";
import { isValidData as $isValidData, readTolerantly as $readTolerantly } from "@audit-record/core/internal";
import { entry as $entry } from "./entry.js";
import type { AdmissionControl, AdmissionControlInput } from "./types.js";

export type { AdmissionControl, AdmissionControlInput };

/**
 * The `admission-control` extension, for the `extensions` option of sealing, recording and verifying.
 *
 * Whether a tool server was cleared for use, and on what grounds.
 *
 * @example
 * ```ts
 * const report = await verifyChain(lines, { extensions: [admissionControl] });
 * ```
 */
export const admissionControl: $Extension<"admission-control", AdmissionControl, AdmissionControlInput> = { type: "admission-control", entry: $entry };

/**
 * Whether a verifier accepts this as the extension's data. It does not judge the record's outcome.
 *
 * @example
 * ```ts
 * if (!isAdmissionControl(record.extensions["admission-control"])) console.log("absent or invalid");
 * ```
 */
export function isAdmissionControl(data: unknown): data is AdmissionControl {
  return $isValidData($entry, data);
}

/**
 * Reads the extension's data as a consumer should: a field or value that this version does not know counts as absent.
 *
 * @returns The known fields, or undefined if `data` is not an object.
 * @example
 * ```ts
 * const known = readAdmissionControl(record.extensions["admission-control"]);
 * ```
 */
export function readAdmissionControl(data: unknown): Partial<AdmissionControl> | undefined {
  return $readTolerantly($entry, data) as Partial<AdmissionControl> | undefined;
}
