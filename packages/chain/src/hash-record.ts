import { canonicalize, type Finding } from "@audit-record/core";
import { type Algorithm, algorithmNamed, digest } from "./algorithms.js";
import { checkSealingOptions } from "./sealing-options.js";

/**
 * Computes the `event_hash` that a record's JSON text should carry. It does not check that the record conforms.
 *
 * @throws `invalid-option`.
 * @example
 * ```ts
 * const result = hashRecord(line);
 * console.log(result.ok ? result.hash : result.finding.message);
 * ```
 */
export function hashRecord(
  text: string,
  options: { algorithm?: Algorithm } = {},
): { ok: true; hash: string; canonical: string } | { ok: false; finding: Finding } {
  // `lines.map(hashRecord)` passes each index in place of the options.
  if (typeof options !== "number") checkSealingOptions(options);
  const algorithm = algorithmNamed(options.algorithm);
  const form = canonicalize(text);
  return form.ok ? { ok: true, hash: digest(algorithm, form.canonical), canonical: form.canonical } : form;
}
