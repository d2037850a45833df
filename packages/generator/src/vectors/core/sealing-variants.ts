// How implementations that lack a rule go on to seal a record.
import { type Draft, type Json, type SealingVariant, tidy } from "@audit-record/conformance/internal";
import { unicodeEscape } from "@audit-record/core/internal";

/** What a JSON library does with text that the contract forbids: it escapes it. */
export const AS_JSON: SealingVariant = {};

/** The contract's escaping with none of its refusals. Half a surrogate pair becomes U+FFFD on its way to bytes. */
export const LITERALLY: SealingVariant = { quote: (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"` };

export function replacing(pattern: RegExp, replacement: string): SealingVariant {
  return { text: (value: string): string => tidy(value.replace(pattern, replacement)) };
}

export function escaping(pattern: RegExp): SealingVariant {
  return { quote: (text: string): string => JSON.stringify(text).replace(pattern, unicodeEscape) };
}

/** Hashes other core values than those that are stored. */
export function reading(changes: Draft): SealingVariant {
  return { body: (body: Draft): Draft => ({ ...body, ...changes }) };
}

/** Hashes what `change` makes of each member of each object. It leaves out one for which that is undefined. */
export function rewriting(change: (value: Json, key: string) => Json | undefined): SealingVariant {
  const revive = (key: string, value: Json): Json | undefined => change(value, key);
  return { body: (body: Draft): Draft => JSON.parse(JSON.stringify(body), revive) };
}

export function writing(change: (form: string) => string, encoding: BufferEncoding = "utf8"): SealingVariant {
  return { bytes: (form: string): Uint8Array => Buffer.from(change(form), encoding) };
}
