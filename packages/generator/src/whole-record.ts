import type { Extension } from "@audit-record/core";
import {
  type BindingSchema,
  bindingsOf,
  compileBinding,
  type FieldSchema,
  type FormatName,
  MAX_STRING_LENGTH,
  URI_PATTERN,
} from "@audit-record/core/internal";
import type { SchemaObject } from "ajv";

/** The rules that a JSON Schema cannot hold. Each reads on from "It cannot check". */
export const BEYOND_JSON_SCHEMA = [
  "that event_hash is the hash of the record, or that previous_hash links to the record before",
  "that event_id is unique in the trail",
  "duplicate keys and invalid UTF-8, which are gone once the text is parsed, or unpaired surrogates",
  "a value's rules once it is trimmed and in NFC, or the length cap on a string that is padded or not ASCII",
  "that the members of a string-set or word-set are sorted, distinct and normalised",
  "anything that is only a warning, such as an unregistered field or event type",
];

const OUTCOMES = ["allowed", "denied", "deferred", "error"];
const PROTECTED = { $ref: "#/$defs/protected-value" };

// Other validators do not know our formats, so each becomes a pattern, in syntax that their engines share.
const LEAP_YEAR = "(?:[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)";
const MONTH_AND_DAY =
  "(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)";
const MEMBER = String.raw`"(?:[^"\\]|\\["\\])+"`;
const WORD = "[^ \u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+";
const FORMAT_PATTERNS: Record<FormatName, string> = {
  timestamp: `^(?:[0-9]{4}-${MONTH_AND_DAY}|${LEAP_YEAR}-02-29)T(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]\\.[0-9]{3}Z$`,
  digest: "^[^: ][^:]*:[0-9a-fA-F]+$",
  "string-set": `^\\[${MEMBER}(?:,${MEMBER})*\\]$`,
  "word-set": `^(?:${WORD}(?: ${WORD})*)?$`,
  uri: URI_PATTERN,
};

/** One self-contained JSON Schema of a record with these extensions, in standard keywords only. */
export function wholeRecordSchema(record: SchemaObject, extensions: readonly Extension[]): SchemaObject {
  const { extensions: container, ...core } = record.properties as Record<string, FieldSchema>;
  const bindings = extensions.flatMap((extension) =>
    bindingsOf(extension.entry).flatMap((binding) => bindingRules(extension, binding)),
  );
  const data = extensions.map(({ type }) => [type, { $ref: `#/$defs/ext-${type}` }]);
  const formats = Object.entries(FORMAT_PATTERNS).map(([name, pattern]) => [
    name,
    { if: { type: "string" }, ...thenIt({ type: "string", pattern }) },
  ]);
  return {
    ...record,
    description: `${record.description} This schema cannot check: ${BEYOND_JSON_SCHEMA.join("; ")}.`,
    properties: {
      ...mapFields(core, (field) => portable(field.minLength === 1 ? { ...field, pattern: "[^ ]" } : field)),
      extensions: { ...container, properties: Object.fromEntries(data), additionalProperties: false },
    },
    ...(bindings.length > 0 && { allOf: bindings }),
    $defs: {
      "protected-value": protectedValue(),
      ...Object.fromEntries(formats),
      ...Object.fromEntries(extensions.map((extension) => [`ext-${extension.type}`, extensionData(extension)])),
    },
  };
}

function protectedValue(): SchemaObject {
  const matching = (pattern: string): SchemaObject => ({ type: "string", pattern });
  const withinCap = [{ type: "string", maxLength: MAX_STRING_LENGTH }, matching("[^ -~]|^ | $")];
  return {
    description: "A boolean, null, or a string with no control character that is not known to be over the length cap.",
    anyOf: [{ type: "boolean" }, { type: "null" }, ...withinCap],
    not: matching("[\u0000-\u001f\u007f-\u009f]"),
  };
}

function extensionData({ entry }: Extension): SchemaObject {
  const fields = Object.entries(mapFields(entry.properties, portable));
  // Under `properties`, ajv would take an absent `toString` from the prototype and refuse it.
  const inherited = fields.filter(([name]) => name in Object.prototype && !entry.required?.includes(name));
  return {
    title: entry.title,
    description: entry.description,
    type: "object",
    required: entry.required ?? [],
    ...(entry.dependentRequired && { dependentRequired: entry.dependentRequired }),
    // ajv finds a required `toString` on the prototype too, and looks no further into an empty object.
    ...(entry.required?.some((name) => name in Object.prototype) && { minProperties: 1 }),
    properties: Object.fromEntries(fields.filter((field) => !inherited.includes(field))),
    ...(inherited.length > 0 && {
      patternProperties: Object.fromEntries(inherited.map(([name, schema]) => [`^${name}$`, schema])),
    }),
    propertyNames: { not: { type: "string", pattern: "[^ -~]" } },
    additionalProperties: PROTECTED,
  };
}

function portable({ format, ...keywords }: FieldSchema): SchemaObject {
  return { ...keywords, allOf: format ? [PROTECTED, { $ref: `#/$defs/${format}` }] : [PROTECTED] };
}

/** One rule for each bound value. The outcomes in it are those that core allows, alone and among other extensions. */
function bindingRules({ type, entry }: Extension, declared: BindingSchema): SchemaObject[] {
  const binding = compileBinding(declared);
  const isBoolean = [entry.properties[declared.field]?.type].flat().includes("boolean");
  const listed = Object.keys(declared.values).map((key) => (isBoolean ? key === "true" : key));
  const cases: [SchemaObject, unknown][] = listed.map((value) => [{ const: value }, value]);
  // No entry can list a value with a control character in it.
  if (declared.otherwise)
    cases.push([{ type: isBoolean ? "boolean" : "string", not: { enum: [...listed, null] } }, "\0"]);

  return cases.map(([condition, value]) => {
    const legal = (count: number): SchemaObject =>
      having("outcome", { enum: OUTCOMES.filter((outcome) => !binding.conflict(value, outcome, count)) });
    return {
      if: having("extensions", having(type, having(declared.field, condition))),
      ...thenIt({
        if: having("extensions", { type: "object", maxProperties: 1 }),
        ...thenIt(legal(1)),
        else: legal(2),
      }),
    };
  });
}

function having(key: string, schema: SchemaObject): SchemaObject {
  return { type: "object", required: [key], properties: { [key]: schema } };
}

function thenIt(schema: SchemaObject): SchemaObject {
  // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword, and its value is never a function.
  return { then: schema };
}

function mapFields(fields: Record<string, FieldSchema>, change: (field: FieldSchema) => SchemaObject): SchemaObject {
  return Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, change(field)]));
}
