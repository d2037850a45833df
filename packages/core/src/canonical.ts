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
// The canonical form has no escape for a C0 control character, and UTF-8 cannot encode half of a surrogate pair.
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

/** A record's canonical form, or the reason why it has none. */
export type CanonicalForm =
  | {
      ok: true;
      canonical: string;
      /** The paths of the strings that normalising changed. */
      changed: string[][];
    }
  | { ok: false; finding: Finding };

/** The canonical form of a parsed record. To explain a wrong hash, pass a faulty producer's `normalize`. */
export function canonicalForm(record: JsonObject, normalize = normalizeString): CanonicalForm {
  const incomplete = findMissingFields(record, PROTECTED_FIELDS);
  if (incomplete !== undefined) return { ok: false, finding: incomplete };
  const state: WriteState = { normalize, path: [], changed: [], problem: "" };
  const canonical = writeObject(record, PROTECTED_FIELDS, state);
  if (canonical !== undefined) return { ok: true, canonical, changed: state.changed };
  const message = `${describePath(state.path)} ${state.problem}, so the record has no canonical form and cannot be hashed.`;
  return { ok: false, finding: finding("no-canonical-form", message, state.path) };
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

/** The state of writing one record. A write that fails returns undefined, and `path` and `problem` say where and why. */
interface WriteState {
  normalize: typeof normalizeString;
  path: string[];
  changed: string[][];
  problem: string;
}

function writeObject(object: JsonObject, sortedKeys: readonly string[], state: WriteState): string | undefined {
  let text = "";
  for (const key of sortedKeys) {
    state.path.push(key);
    const value = writeValue(object[key], state);
    if (value === undefined) return undefined;
    state.path.pop();
    text += `${text === "" ? "" : ","}${PLAIN_TEXT.test(key) ? `"${key}"` : JSON.stringify(key)}:${value}`;
  }
  return `{${text}}`;
}

function writeValue(value: unknown, state: WriteState): string | undefined {
  if (typeof value === "string") {
    if (value.length <= MAX_STRING_LENGTH && PLAIN_TEXT.test(value)) return `"${value}"`;
    const normalized = state.normalize(value);
    if (typeof normalized !== "string") return refuse(state, normalized.problem);
    if (normalized !== value) state.changed.push([...state.path]);
    // Normalising refused controls and unpaired surrogates, so this escapes only the quote and the backslash.
    return JSON.stringify(normalized);
  }
  if (value === null || typeof value === "boolean") return String(value);
  if (!isObject(value)) return refuse(state, `is ${Array.isArray(value) ? "an array" : `a ${typeof value}`}`);
  if (state.path.length > MAX_DEPTH) return refuse(state, `is nested more than ${MAX_DEPTH} deep`);
  const keys = Object.keys(value);
  const unwritable = keys.find((key) => UNWRITABLE_IN_KEY.test(key));
  if (unwritable === undefined) return writeObject(value, keys.sort(compareCodePoints), state);
  return refuse(state, `has the key ${quote(unwritable)}, with a control character or half of a surrogate pair`);
}

function refuse(state: WriteState, problem: string): undefined {
  state.problem = problem;
  return undefined;
}
