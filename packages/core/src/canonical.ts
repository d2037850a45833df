import { type Finding, finding } from "./findings.js";
import { isObject, type JsonObject, parseObject } from "./parse.js";
import { describePath, quote } from "./printable.js";
import { compareCodePoints, MAX_STRING_LENGTH, normalizeString, PLAIN_TEXT } from "./strings.js";

/** The fields that are hashed (§2.3), in canonical order. */
const PROTECTED_FIELDS: readonly string[] = [
  "event_id",
  "event_type",
  "extensions",
  "occurred_at",
  "outcome",
  "previous_hash",
  "principal_id",
  "tool_name",
];
/** The fields that every record has (§2.1). */
export const CORE_FIELDS: readonly string[] = ["event_hash", ...PROTECTED_FIELDS];

const MAX_DEPTH = 64;
// Minimal escaping cannot carry a C0 control, and UTF-8 would turn all unpaired surrogates into one character.
const UNWRITABLE_IN_KEY = /[^ -\u{d7ff}\u{e000}-\u{10ffff}]/u;

/**
 * Gives the canonical form of a record: the text whose UTF-8 bytes are hashed. It takes JSON text, because a parsed
 * object hides repeated keys. Only the rules for strings and values apply, and `event_hash` may be absent.
 *
 * @example
 * ```ts
 * const result = canonicalize(line);
 * console.log(result.ok ? result.canonical : result.finding.message);
 * ```
 */
export function canonicalize(text: string): { ok: true; canonical: string } | { ok: false; finding: Finding } {
  const parsed = parseObject(text);
  if (!parsed.ok) return parsed;
  const form = canonicalForm(parsed.value);
  return form.ok ? { ok: true, canonical: form.canonical } : form;
}

export type CanonicalForm =
  | { ok: true; canonical: string /** The paths of strings that normalising changed. */; changed: string[][] }
  | { ok: false; finding: Finding };

/** The canonical form of a parsed record. Another `normalize` gives the form that a faulty producer would hash. */
export function canonicalForm(record: JsonObject, normalize = normalizeString): CanonicalForm {
  const incomplete = findMissingFields(record, PROTECTED_FIELDS);
  if (incomplete !== undefined) return { ok: false, finding: incomplete };
  const walk: Walk = { normalize, path: [], changed: [], problem: "" };
  const canonical = writeObject(record, PROTECTED_FIELDS, walk);
  if (canonical !== undefined) return { ok: true, canonical, changed: walk.changed };
  const message = `${describePath(walk.path)} ${walk.problem}, so the record has no canonical form and cannot be hashed.`;
  return { ok: false, finding: finding("no-canonical-form", message, walk.path) };
}

/** One finding that names all of `fields` that the record lacks. */
export function findMissingFields(record: JsonObject, fields: readonly string[]): Finding | undefined {
  const missing = fields.filter((field) => record[field] === undefined);
  if (missing.length === 0) return undefined;
  if (missing.length === fields.length) {
    return finding("incomplete-record", "This object has none of a record's fields. Are the records nested in it?");
  }
  const message = `The record has no ${missing.join(", ")}. Every core field must be present, even where it is null.`;
  return finding("incomplete-record", message, missing.slice(0, 1));
}

// A write that fails returns undefined, and leaves here where and why.
interface Walk {
  normalize: typeof normalizeString;
  path: string[];
  changed: string[][];
  problem: string;
}

function writeObject(object: JsonObject, sortedKeys: readonly string[], walk: Walk): string | undefined {
  let text = "";
  for (const key of sortedKeys) {
    walk.path.push(key);
    const value = writeValue(object[key], walk);
    if (value === undefined) return undefined;
    walk.path.pop();
    text += `${text === "" ? "" : ","}${PLAIN_TEXT.test(key) ? `"${key}"` : JSON.stringify(key)}:${value}`;
  }
  return `{${text}}`;
}

function writeValue(value: unknown, walk: Walk): string | undefined {
  if (typeof value === "string") {
    if (value.length <= MAX_STRING_LENGTH && PLAIN_TEXT.test(value)) return `"${value}"`;
    const normalized = walk.normalize(value);
    if (typeof normalized !== "string") return refuse(walk, normalized.problem);
    if (normalized !== value) walk.changed.push([...walk.path]);
    // With controls and unpaired surrogates gone, this escapes only the quote and the backslash.
    return JSON.stringify(normalized);
  }
  if (value === null || typeof value === "boolean") return String(value);
  if (!isObject(value)) return refuse(walk, `is ${Array.isArray(value) ? "an array" : `a ${typeof value}`}`);
  if (walk.path.length > MAX_DEPTH) return refuse(walk, `is nested more than ${MAX_DEPTH} deep`);
  const keys = Object.keys(value);
  const unwritable = keys.find((key) => UNWRITABLE_IN_KEY.test(key));
  if (unwritable === undefined) return writeObject(value, keys.sort(compareCodePoints), walk);
  return refuse(walk, `has the key ${quote(unwritable)}, with a control character or half of a surrogate pair`);
}

function refuse(walk: Walk, problem: string): undefined {
  walk.problem = problem;
  return undefined;
}
