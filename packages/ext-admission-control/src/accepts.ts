// Generated from registry/extensions/admission-control.json by "npm run generate". Do not edit.
import { normalizeString } from "@audit-record/core/internal";
import { validate } from "./validate.js";

/** Data must be valid both as stored and as hashed. A string with no normal form becomes an object, and so fails. */
export function accepts(data: unknown): boolean {
  if (!validate(data)) return false;
  const fields = Object.entries(data as object);
  return validate(
    Object.fromEntries(fields.map(([name, value]) => [name, typeof value === "string" ? normalizeString(value) : value])),
  );
}
