import { canonicalForm, type JsonObject, quote, unicodeEscape } from "@audit-record/core/internal";
import { ALGORITHMS, type Algorithm, digest, digitsOf } from "../algorithms.js";

export const WRONG_HASH = "The event_hash is not the hash of this record.";

const NON_ASCII = /[^ -~]+/g;
const HAS_ZONE = /^.{19,32}(?:Z|[+-]\d\d(?::?\d\d)?)$/;
const STRING_OR_SEPARATOR = /"[^"\\]*(?:\\.[^"\\]*)*"|[:,]/gs;

// What a producer did instead of §2.3, and the text that it then hashed.
const MISTAKES: [string, (canonical: string, stored: JsonObject) => string][] = [
  ["with non-ASCII characters escaped as \\uXXXX", (canonical) => canonical.replace(NON_ASCII, unicodeEscape)],
  ["with <, > and & escaped for HTML", (canonical) => canonical.replace(/[<>&\u2028\u2029]/g, unicodeEscape)],
  ["with / escaped as \\/", (canonical) => canonical.replaceAll("/", "\\/")],
  ["with its strings not normalised (NFC, outer spaces)", unnormalized],
  [
    "with non-ASCII escaped and strings not normalised",
    (canonical, stored) => unnormalized(canonical, stored).replace(NON_ASCII, unicodeEscape),
  ],
  [
    "with a space after each colon and comma",
    (canonical) => canonical.replace(STRING_OR_SEPARATOR, (token) => (token.length === 1 ? `${token} ` : token)),
  ],
];

/** Says why a stored hash may be wrong: an edit, unless it matches under a mistake that producers commonly make. */
export function describeMismatch(
  stored: JsonObject,
  canonical: string,
  recomputed: string,
  algorithm: Algorithm,
): string {
  const hash = stored.event_hash;
  const blame = "so the producer is the likely cause, not an edit.";
  if (typeof hash !== "string") return `${WRONG_HASH} It is ${quote(hash)}, so nothing protects the record.`;
  if (hash.toLowerCase() === recomputed) return `${WRONG_HASH} It matches but for its upper-case letters, ${blame}`;
  for (const [mistake, rewrite] of MISTAKES) {
    const text = rewrite(canonical, stored);
    if (text !== canonical && digest(algorithm, text) === hash)
      return `${WRONG_HASH} It matches the record written ${mistake}, ${blame}`;
  }
  const retimed = withContractTime(stored);
  if (retimed !== undefined && digest(algorithm, retimed) === hash) {
    return `${WRONG_HASH} It matches once occurred_at is written as YYYY-MM-DDTHH:MM:SS.mmmZ, so the export probably reformatted the time.`;
  }
  const other = ALGORITHMS.find(
    (each) => digitsOf(each) === hash.length && each !== algorithm && digest(each, canonical) === hash,
  );
  if (other !== undefined)
    return `${WRONG_HASH} It matches under ${other}: give a manifest that names it, with --manifest.`;
  return `${WRONG_HASH} The record or its hash was changed after sealing: it now hashes to ${recomputed}.`;
}

function unnormalized(canonical: string, stored: JsonObject): string {
  const form = canonicalForm(stored, (text) => text);
  return form.ok ? form.canonical : canonical;
}

// Databases and JSON libraries like to write a time in their own way.
function withContractTime(stored: JsonObject): string | undefined {
  const given = stored.occurred_at;
  const time = typeof given === "string" && HAS_ZONE.test(given) ? new Date(given).toJSON() : null;
  const form = time === null || time === given ? undefined : canonicalForm({ ...stored, occurred_at: time });
  return form?.ok ? form.canonical : undefined;
}
