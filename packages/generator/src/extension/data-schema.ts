import type { ExtensionEntry } from "@audit-record/core";
import type { SchemaObject } from "ajv";

/** The keywords of an entry that decide validity, and the contract's rule for fields that the entry does not name. */
export function dataSchema(entry: ExtensionEntry): SchemaObject {
  const fields = Object.entries(entry.properties).map(([name, { description, $comment, ...rules }]) => [name, rules]);
  return {
    type: "object",
    required: entry.required ?? [],
    properties: Object.fromEntries(fields),
    propertyNames: { type: "string", not: { type: "string", pattern: "[^ -~]" } },
    additionalProperties: { type: ["string", "boolean", "null"] },
  };
}
