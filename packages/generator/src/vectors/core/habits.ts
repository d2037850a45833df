// How implementations that lack a rule go on to seal a record.
import { type Draft, type Habit, type Json, tidy } from "@audit-record/conformance/internal";
import { unicodeEscape } from "@audit-record/core/internal";

/** What a JSON library does with text that the contract forbids: it escapes it. */
export const AS_JSON: Habit = {};

/** The contract's escaping with none of its refusals. Half a surrogate pair becomes U+FFFD on its way to bytes. */
export const LITERALLY: Habit = { quote: (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"` };

export function replacing(pattern: RegExp, replacement: string): Habit {
  return { text: (value: string): string => tidy(value.replace(pattern, replacement)) };
}

export function escaping(pattern: RegExp): Habit {
  return { quote: (text: string): string => JSON.stringify(text).replace(pattern, unicodeEscape) };
}

/** Hashes other core values than those that are stored. */
export function reading(changes: Draft): Habit {
  return { body: (body: Draft): Draft => ({ ...body, ...changes }) };
}

/** Hashes what `change` makes of each member of each object. It leaves out one for which that is undefined. */
export function rewriting(change: (value: Json, key: string) => Json | undefined): Habit {
  const revive = (key: string, value: Json): Json | undefined => change(value, key);
  return { body: (body: Draft): Draft => JSON.parse(JSON.stringify(body), revive) };
}

export function writing(change: (form: string) => string, encoding: BufferEncoding = "utf8"): Habit {
  return { bytes: (form: string): Uint8Array => Buffer.from(change(form), encoding) };
}
