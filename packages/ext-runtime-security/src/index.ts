// Generated from registry/extensions/runtime-security.json by "npm run generate". Do not edit.
import type { Extension as $Extension } from "@audit-record/core";
import { isValidData as $isValidData, readTolerantly as $readTolerantly } from "@audit-record/core/internal";
import { entry as $entry } from "./entry.js";
import type { RuntimeSecurity, RuntimeSecurityInput } from "./types.js";

export type { RuntimeSecurity, RuntimeSecurityInput };

/**
 * The `runtime-security` extension, for the `extensions` option of sealing, recording and verifying.
 *
 * What a runtime policy decided about a tool whose surface may have drifted from the approved one.
 *
 * @example
 * ```ts
 * const report = await verifyChain(lines, { extensions: [runtimeSecurity] });
 * ```
 */
export const runtimeSecurity: $Extension<"runtime-security", RuntimeSecurity, RuntimeSecurityInput> = { type: "runtime-security", entry: $entry };

/**
 * Whether a verifier accepts this as the extension's data. It does not judge the record's outcome.
 *
 * @example
 * ```ts
 * if (!isRuntimeSecurity(record.extensions["runtime-security"])) console.log("absent or invalid");
 * ```
 */
export function isRuntimeSecurity(data: unknown): data is RuntimeSecurity {
  return $isValidData($entry, data);
}

/**
 * Reads the extension's data as a consumer should: a field or value that this version does not know counts as absent.
 *
 * @returns The known fields, or undefined if `data` is not an object.
 * @example
 * ```ts
 * const known = readRuntimeSecurity(record.extensions["runtime-security"]);
 * ```
 */
export function readRuntimeSecurity(data: unknown): Partial<RuntimeSecurity> | undefined {
  return $readTolerantly($entry, data) as Partial<RuntimeSecurity> | undefined;
}
