import { type Finding, finding } from "./findings.js";
import { FORMATS } from "./formats.js";
import { validateRecord } from "./generated/validate-record.js";
import type { JsonObject } from "./parse.js";
import { quote } from "./printable.js";

const NAME = "a string that is not empty";
const HASH = "a whole hash in lowercase hexadecimal";

// The record's JSON Schema decides what is valid. These phrases only word its rules for messages.
const EXPECTED: Record<string, string> = {
  event_id: NAME,
  occurred_at: FORMATS.timestamp.expected,
  principal_id: NAME,
  event_type: NAME,
  tool_name: "a string or null",
  outcome: "one of allowed, denied, deferred, error",
  extensions: "an object with at least one extension",
  previous_hash: `null or ${HASH}`,
  event_hash: HASH,
  anchor_witness: "absent or null, as it is reserved",
};

/** One finding for each core field (§2.1) that is invalid as stored, or would be once normalised. */
export function validateCore(stored: JsonObject, normalized: JsonObject): Finding[] {
  if (normalized === stored && validateRecord(stored)) return [];
  const invalid = new Set([...invalidFields(stored), ...(normalized === stored ? [] : invalidFields(normalized))]);
  return Array.from(invalid, (field) =>
    finding("invalid-core", `${field} must be ${EXPECTED[field]}, but is ${quote(stored[field])}.`, [field]),
  );
}

function invalidFields(record: JsonObject): string[] {
  if (validateRecord(record)) return [];
  return (validateRecord.errors ?? []).map(
    (error) => error.instancePath.split("/")[1] ?? String(error.params.missingProperty),
  );
}
