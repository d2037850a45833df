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
  /** The fields that bind the outcome, each with valid values that stand for all of its values. */
  decisions: Map<string, (string | boolean)[]>;
  /** The outcomes that all the entry's bindings allow with this data, if it binds any. */
  bound(data: Draft): readonly string[] | undefined;
  /** The same data, with each decision but `kept` changed where it can be to one that allows the outcome. */
  agreeing(data: Draft, kept: string | undefined, outcome: string): Draft;
}

export interface Field extends Slot {
  key: string;
  schema: FieldSchema;
  /** Whether every record must carry it, by `required` or because a required field needs it. */
  required: boolean;
  /** A valid value that is not null, if one is known. */
  sample: string | boolean | undefined;
  /** The full data with this value. An optional field that is absent takes with it the fields that require it. */
  data(value: Json | undefined): Draft;
  record(value: Json | undefined): Draft;
}

// Tried in turn for a field that no example fills.
const GUESSES = ["sample", "1", "A", "a", "a1", "a-b", "a.b", "a/b", "1.0.0", "https://example.org/a", "a@example.org"];
const OUTCOMES = ["allowed", "denied", "deferred"];
const MAX_TRIED = 64;

export function modelOf(entry: ExtensionEntry): Model {
  const { type, eventTypes } = entry["x-registration"];
  const event_type = Object.hasOwn(eventTypes, "tool_call") ? "tool_call" : Object.keys(eventTypes)[0];
  const schemas = Object.entries(entry.properties);
  const samples = new Map(schemas.map(([key, schema]) => [key, sampleOf(schema, valuesIn(entry.examples, key))]));
  const known = new Map(schemas.map(([key]) => [key, samples.get(key) ?? valuesIn(entry.examples, key)[0]]));
  const always = withNeeded(entry, entry.required ?? []);
  const needs = new Map(schemas.map(([key]) => [key, withNeeded(entry, [key])]));
  // A field cannot be tried if it requires one for which no valid value is known.
  const usable = schemas.filter(([key]) =>
    [...(needs.get(key) ?? [])].every((name) => name === key || known.get(name) !== undefined),
  );
  const decisions = decisionsOf(entry, usable, samples);

  const bound = (data: Draft): readonly string[] | undefined => boundOutcomes(entry, data);
  const agreeing = (data: Draft, kept: string | undefined, outcome: string): Draft => {
    const changes = [...decisions].flatMap(([key, values]) => {
      const agrees = (value: Json | undefined): boolean => bound({ [key]: value })?.includes(outcome) ?? true;
      const better = key === kept || agrees(valuesIn([data], key)[0]) ? undefined : values.find(agrees);
      return better === undefined ? [] : [[key, better]];
    });
    return { ...data, ...Object.fromEntries(changes) };
  };
  // Two decisions may leave no outcome but `error`, and a vector about something else should not rest on that.
  const reconciled = (data: Draft, kept?: string): Draft =>
    bound(data)?.length === 0
      ? (OUTCOMES.map((outcome) => agreeing(data, kept, outcome)).find((each) => bound(each)?.length) ?? data)
      : data;
  const full = reconciled(Object.fromEntries(usable.map(([key]) => [key, known.get(key)])));
  const record = (data: Draft, position = 0): Draft => ({
    ...plainRecord({ [type]: data }, position),
    event_type,
    outcome: (bound(data) ?? bound(full) ?? OUTCOMES)[0] ?? "error",
  });

  const fields = usable.map(([key, schema]): Field => {
    const sample = samples.get(key);
    const required = always.has(key);
    const data = (value: Json | undefined): Draft => {
      const dropped = value === undefined && !required ? usable.filter(([name]) => needs.get(name)?.has(key)) : [];
      const absent = Object.fromEntries(dropped.map(([name]) => [name, undefined]));
      return reconciled({ ...full, ...absent, [key]: value }, key);
    };
    const recordWith = (value: Json | undefined): Draft => {
      const given = data(value);
      // A valid decision that binds nothing goes with the plainest outcome.
      const isUnbound = decisions.has(key) && schema.enum?.includes(value as string) && !bound(given);
      return isUnbound ? { ...record(given), outcome: "allowed" } : record(given);
    };
    return {
      id: `ext/${type}/${slug(key)}`,
      name: key,
      key,
      schema,
      sample,
      required,
      free: !narrowed(schema),
      encoded: schema.format !== undefined,
      data,
      record: recordWith,
      embed: (text: string): string | undefined => embed(schema, sample, text),
    };
  });
  return { type, entry, fields, full, record, decisions, bound, agreeing };
}

/** These fields, followed by every field that they require, directly or through another. */
export function withNeeded(entry: ExtensionEntry, keys: readonly string[]): Set<string> {
  const all = new Set(keys);
  const needs = new Map(Object.entries(entry.dependentRequired ?? {}));
  for (const key of all) for (const needed of needs.get(key) ?? []) all.add(needed);
  return all;
}

/** A short list whole, or the two ends of a long one, so that the number of vectors has a limit. */
export function endsOf<Item>(items: Item[]): Item[] {
  return items.length <= MAX_TRIED ? items : [...items.slice(0, MAX_TRIED / 2), ...items.slice(-MAX_TRIED / 2)];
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

function bindingsIn(entry: ExtensionEntry): NonNullable<ExtensionEntry["x-registration"]["outcomeBindings"]> {
  const { outcomeBinding, outcomeBindings = [] } = entry["x-registration"];
  return [...(outcomeBinding ? [outcomeBinding] : []), ...outcomeBindings];
}

function boundOutcomes(entry: ExtensionEntry, data: Draft): readonly string[] | undefined {
  const [first, ...others] = bindingsIn(entry).flatMap(({ field, values, otherwise }): string[][] => {
    const [decision] = valuesIn([data], field);
    if (decision === undefined || decision === null) return [];
    const word = typeof decision === "string" ? tidy(decision) : String(decision);
    const outcomes = Object.hasOwn(values, word) ? values[word] : otherwise;
    return outcomes ? [outcomes] : [];
  });
  return first?.filter((outcome) => others.every((outcomes) => outcomes.includes(outcome)));
}

function decisionsOf(
  entry: ExtensionEntry,
  schemas: [string, FieldSchema][],
  samples: Map<string, Field["sample"]>,
): Model["decisions"] {
  const decisions: Model["decisions"] = new Map();
  for (const [key, schema] of schemas) {
    const bindings = bindingsIn(entry).filter(({ field }) => field === key);
    if (bindings.length === 0) continue;
    const listed = endsOf(bindings.flatMap(({ values }) => Object.keys(values)));
    const unlisted = schema.format ? [] : ["unlisted"];
    const tried = schema.enum
      ? [...endsOf(schema.enum), ...listed]
      : [...listed, true, false, samples.get(key) ?? null, ...unlisted];
    const valid = tried.filter((value): value is string | boolean => value !== null && allows(schema, value));
    decisions.set(key, [...new Set(valid)]);
  }
  return decisions;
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
  if (schema.format === "timestamp" || schema.format === "digest" || schema.format === "uri") return undefined;
  const known = typeof sample === "string" ? sample : "";
  const candidates =
    schema.format === "string-set"
      ? [`["${text.replace(/["\\]/g, "\\$&")}"]`]
      : [text, ...(schema.format ? [] : [text + known, known + text])];
  return candidates.find((value) => allows(schema, value));
}
