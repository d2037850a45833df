import type { ExtensionEntry } from "@audit-record/core";
import type { FieldSchema } from "@audit-record/core/internal";
import type { SchemaObject } from "ajv";

// A validator nests the code for each field or value inside that for the one before, and parsers have finite stacks.
const MOST_NESTED = 32;

/** The keywords of an entry that decide validity, and the contract's rule for fields that the entry does not name. */
export function dataSchema(entry: ExtensionEntry): SchemaObject {
  const fields = Object.entries(entry.properties).map(([name, schema]): Field => [name, rulesOf(schema)]);
  const required = entry.required ?? [];
  return {
    type: "object",
    ...(fields.length > MOST_NESTED ? inParts(fields, required) : { required, properties: Object.fromEntries(fields) }),
    propertyNames: { type: "string", not: { type: "string", pattern: "[^ -~]" } },
    additionalProperties: { type: ["string", "boolean", "null"] },
  };
}

type Field = [name: string, rules: SchemaObject];

function rulesOf({ description, $comment, ...rules }: FieldSchema): SchemaObject {
  const { enum: values = [], ...others } = rules;
  return values.length > MOST_NESTED ? { ...others, longEnum: values } : rules;
}

/** Each part becomes a function. Every field then counts as additional too, which its own rules imply. */
function inParts(fields: Field[], required: string[]): SchemaObject {
  const parts = Array.from({ length: Math.ceil(fields.length / MOST_NESTED) }, (_, index) => {
    const own = fields.slice(index * MOST_NESTED, (index + 1) * MOST_NESTED);
    const names = own.map(([name]) => name).filter((name) => required.includes(name));
    return { type: "object", required: names, properties: Object.fromEntries(own) };
  });
  return { $defs: { ...parts }, allOf: parts.map((_, index) => ({ $ref: `#/$defs/${index}` })) };
}
