import {
  compareCodePoints,
  compileFieldRule,
  type ExtensionRules,
  type FieldKeywords,
  type FieldRule,
  isObject,
  type JsonObject,
  MAX_STRING_LENGTH,
  normalizeString,
  type OutcomeBinding,
  PLAIN_TEXT,
  RECORD_FIELDS,
  type Rules,
} from "@audit-record/core/internal";
import type { PreparedRecord } from "./seal.js";

const coreRule = (name: string): FieldRule => compileFieldRule(RECORD_FIELDS[name] as FieldKeywords);
const checkOutcome = coreRule("outcome");

/** An extension's rules, with its fields in canonical order and their keys already written. */
interface Layout {
  type: string;
  key: string;
  dependencies: ExtensionRules["dependencies"];
  fields: { name: string; key: string; required: boolean; bindings: OutcomeBinding[]; write: FieldWriter }[];
}

/** Checks one field's value. It gives the value as recorded and its canonical text, or undefined if in any doubt. */
type FieldWriter = (given: unknown) => { value: unknown; text: string } | undefined;

type FieldRules = NonNullable<ReturnType<ExtensionRules["fields"]["get"]>>;

/**
 * A shortcut for `prepareRecord`, which sorts and quotes every key of every event. It gives the same text for an
 * event that is valid and normalised as it stands, and undefined for any other: only the general path refuses.
 * The id and the time are not checked, so the caller must have made them itself.
 */
export function quickPreparer(rules: Rules): (fields: JsonObject) => PreparedRecord | undefined {
  const layouts = Array.from(rules, layoutOf).sort((a, b) => compareCodePoints(a.type, b.type));
  const writeType = fieldWriter(coreRule("event_type"));
  const writePrincipal = fieldWriter(coreRule("principal_id"));
  const writeTool = fieldWriter(coreRule("tool_name"));

  return ({ event_id, occurred_at, principal_id, event_type, tool_name, outcome, extensions }) => {
    if (!isObject(extensions) || checkOutcome(outcome) !== undefined) return undefined;
    const type = writeType(event_type)?.text;
    const principal = writePrincipal(principal_id)?.text;
    const tool = writeTool(tool_name)?.text;
    if (type === undefined || principal === undefined || tool === undefined) return undefined;

    // The parts are joined into one flat string. Concatenation would keep each part alive while the record is queued.
    const parts = [`"event_id":"${event_id}","event_type":${type},"extensions":{`];
    const types = Object.keys(extensions);
    let written = 0;
    for (const layout of layouts) {
      if (!types.includes(layout.type)) continue;
      const data = writeData(extensions[layout.type], layout, outcome, types.length);
      if (data === undefined) return undefined;
      parts.push(written++ === 0 ? "" : ",", layout.key, data);
    }
    if (written === 0 || written < types.length) return undefined;
    parts.push(`},"occurred_at":"${occurred_at}","outcome":"${outcome}","previous_hash":`);
    return { before: parts.join(""), after: [',"principal_id":', principal, ',"tool_name":', tool, "}"].join("") };
  };
}

function layoutOf([type, { fields, required, dependencies, bindings }]: [string, ExtensionRules]): Layout {
  const keyOf = (name: string): string => `${JSON.stringify(name)}:`;
  const listed = Array.from(fields, ([name, { check, encode }]) => ({
    write: fieldWriter(check, encode),
    name,
    key: keyOf(name),
    required: required.includes(name),
    bindings: bindings.filter(({ field }) => field === name),
  }));
  return { type, key: keyOf(type), dependencies, fields: listed.sort((a, b) => compareCodePoints(a.name, b.name)) };
}

// Each value is read once, so what is checked is what is written, whatever a getter does.
function writeData(data: unknown, layout: Layout, outcome: unknown, extensionCount: number): string | undefined {
  if (!isObject(data)) return undefined;
  const names = Object.keys(data);
  // A field that is given as undefined is absent, so only the fields that were written can meet a dependency.
  const present = layout.dependencies.length > 0 ? new Set<string>() : undefined;
  let known = 0;
  let text = "";
  for (const { name, key, required, bindings, write } of layout.fields) {
    const isGiven = names.includes(name);
    if (isGiven) known++;
    const given = isGiven ? data[name] : undefined;
    if (given === undefined) {
      if (required) return undefined;
      continue;
    }
    const written = write(given);
    if (written === undefined) return undefined;
    for (const binding of bindings) if (binding.conflict(written.value, outcome, extensionCount)) return undefined;
    present?.add(name);
    text += text === "" ? key + written.text : `,${key}${written.text}`;
  }
  if (present && layout.dependencies.some(({ field, needed }) => present.has(field) && !present.has(needed))) {
    return undefined;
  }
  return known === names.length ? `{${text}}` : undefined;
}

/** Most fields have the same value in one event as in the next, so each writer remembers its last accepted value. */
function fieldWriter(check: FieldRule, encode?: FieldRules["encode"]): FieldWriter {
  let last: { given: unknown; value: unknown; text: string } | undefined;
  return (given) => {
    // A set is copied, because its owner may change it before the next event.
    const members: string[] | undefined = encode && Array.isArray(given) ? Array.from(given) : undefined;
    if (last && (members ? hasSameMembers(members, last.given) : given === last.given)) return last;
    const value = encode && members ? encodeSet(encode, members) : given;
    const text = writeValue(value, check);
    if (text === undefined) return undefined;
    last = { given: members ?? given, value, text };
    return last;
  };
}

function hasSameMembers(members: readonly string[], other: unknown): boolean {
  return Array.isArray(other) && other.length === members.length && members.every((each, at) => each === other[at]);
}

function encodeSet(encode: NonNullable<FieldRules["encode"]>, members: string[]): string | null | undefined {
  try {
    return encode(members);
  } catch {
    return undefined;
  }
}

function writeValue(value: unknown, check: FieldRule): string | undefined {
  if ((typeof value === "string" && value.length > MAX_STRING_LENGTH) || check(value) !== undefined) return undefined;
  if (typeof value !== "string") return String(value);
  if (PLAIN_TEXT.test(value)) return `"${value}"`;
  return normalizeString(value) === value ? JSON.stringify(value) : undefined;
}
