// What an entry means, read apart from core so that core's reading can be tested against it.
import type { ExtensionEntry } from "@audit-record/core";
import { SAMPLES } from "./formats/samples.js";
import { type Draft, type Json, tidy } from "./seal.js";
import { CAP, type Slot } from "./string-rules.js";
import { plainRecord, slug } from "./write.js";

export type FieldSchema = ExtensionEntry["properties"][string];

export interface Model {
  type: string;
  entry: ExtensionEntry;
  fields: Field[];
  /** Valid data, with a value for every field that one is known for. */
  full: Draft;
  /** A record with this data, and an outcome that goes with it. */
  record(data: Draft, position?: number): Draft;
  /** The outcomes that the entry binds to this data, if it binds any. */
  bound(data: Draft): readonly string[] | undefined;
}

export interface Field extends Slot {
  key: string;
  schema: FieldSchema;
  required: boolean;
  /** A valid value that is not null, if one is known. */
  sample: string | boolean | undefined;
  record(value: Json | undefined): Draft;
}

// Tried in turn for a field that no example fills.
const GUESSES = ["sample", "1", "A", "a", "a1", "a-b", "a.b", "a/b", "1.0.0", "https://example.org/a", "a@example.org"];

export function modelOf(entry: ExtensionEntry): Model {
  const { type, eventTypes, outcomeBinding } = entry["x-registration"];
  const event_type = Object.hasOwn(eventTypes, "tool_call") ? "tool_call" : Object.keys(eventTypes)[0];
  const schemas = Object.entries(entry.properties);
  const samples = new Map(schemas.map(([key, schema]) => [key, sampleOf(schema, valuesIn(entry.examples, key))]));
  const full = Object.fromEntries(schemas.map(([key]) => [key, samples.get(key) ?? valuesIn(entry.examples, key)[0]]));

  const bound = (data: Draft): readonly string[] | undefined => {
    const [decision] = outcomeBinding ? valuesIn([data], outcomeBinding.field) : [];
    if (!outcomeBinding || decision === undefined || decision === null) return undefined;
    const word = typeof decision === "string" ? tidy(decision) : String(decision);
    return new Map(Object.entries(outcomeBinding.values)).get(word) ?? outcomeBinding.otherwise;
  };
  const record = (data: Draft, position = 0): Draft => ({
    ...plainRecord({ [type]: data }, position),
    event_type,
    outcome: (bound(data) ?? bound(full))?.[0] ?? "allowed",
  });
  const fields = schemas.map(([key, schema]): Field => {
    const sample = samples.get(key);
    return {
      id: `ext/${type}/${slug(key)}`,
      name: key,
      key,
      schema,
      sample,
      required: entry.required?.includes(key) ?? false,
      free: !narrowed(schema),
      encoded: schema.format !== undefined,
      record: (value: Json | undefined): Draft => unbound(record({ ...full, [key]: value }), key, value),
      embed: (text: string): string | undefined => embed(schema, sample, text),
    };
  });
  // A valid decision that binds nothing goes with the plainest outcome.
  const unbound = (draft: Draft, key: string, value: Json | undefined): Draft => {
    const listed = key === outcomeBinding?.field && entry.properties[key]?.enum?.includes(value as string);
    return listed && !bound({ [key]: value }) ? { ...draft, outcome: "allowed" } : draft;
  };
  return { type, entry, fields, full, record, bound };
}

export function hasType(schema: FieldSchema, value: Json): boolean {
  return ([schema.type].flat() as string[]).includes(value === null ? "null" : typeof value);
}

/** Whether a value meets every keyword but `format`, both as stored and normalised. */
export function allows(schema: FieldSchema, value: Json): boolean {
  if (!hasType(schema, value) || (schema.enum && !schema.enum.includes(value as string))) return false;
  if (typeof value !== "string") return true;
  const { minLength = 0, maxLength = Number.POSITIVE_INFINITY, pattern = "" } = schema;
  return [value, tidy(value)].every((text) => {
    const length = [...text].length;
    return length >= minLength && length <= maxLength && new RegExp(pattern, "u").test(text);
  });
}

function narrowed(schema: FieldSchema): boolean {
  return [schema.enum, schema.pattern, schema.format, schema.minLength, schema.maxLength].some((k) => k !== undefined);
}

function valuesIn(objects: object[], key: string): Json[] {
  return objects.flatMap((each) => Object.entries(each).flatMap(([name, value]) => (name === key ? [value] : [])));
}

function sampleOf(schema: FieldSchema, examples: Json[]): string | boolean | undefined {
  const sizes = [schema.minLength ?? 1, 1, 2, 3, 4, 8, 16, 32, 64].filter((size) => size <= CAP);
  const guesses = schema.format
    ? SAMPLES[schema.format].flatMap(([, , valid, value]) => (valid ? [value] : []))
    : [...GUESSES, ...sizes.flatMap((size) => ["a", "1", "A"].map((letter) => letter.repeat(size)))];
  const candidates = [...examples, ...(schema.enum ?? []), ...guesses, true];
  return candidates.find((value): value is string | boolean => value !== null && allows(schema, value));
}

function embed(schema: FieldSchema, sample: Field["sample"], text: string): string | undefined {
  if (schema.format === "timestamp" || schema.format === "digest") return undefined;
  const known = typeof sample === "string" ? sample : "";
  const candidates =
    schema.format === "string-set"
      ? [`["${text.replace(/["\\]/g, "\\$&")}"]`]
      : [text, ...(schema.format ? [] : [text + known, known + text])];
  return candidates.find((value) => allows(schema, value));
}
