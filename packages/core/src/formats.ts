import { decodeStringSet, decodeWordSet, encodeStringSet, encodeWordSet } from "./sets.js";
import { MAX_STRING_LENGTH } from "./strings.js";
import { URI_PATTERN } from "./uri.js";

/** What the `format` of a field may be. */
export type FormatName = "timestamp" | "digest" | "string-set" | "word-set" | "uri";

/** A rule for the text of a string field. */
export interface Format {
  test(text: string): boolean;
  /** Words that complete "The field must be …". */
  expected: string;
  /** Turns an array into the field's value. Only the formats for sets have it. */
  encode?(members: Iterable<string>): string | null;
}

const TIMESTAMP = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;
const DIGEST = /^[^: ][^:]*:[0-9a-fA-F]+$/;
const URI = new RegExp(URI_PATTERN);
const DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** The values of `format` that a registry entry may use. */
export const FORMATS: Record<FormatName, Format> = {
  timestamp: {
    test: isTimestamp,
    expected: "a real UTC time written as YYYY-MM-DDTHH:MM:SS.mmmZ",
  },
  digest: {
    test: (text: string): boolean => DIGEST.test(text),
    expected: "a digest written as <algorithm>:<hex>",
  },
  "string-set": {
    test: (text: string): boolean => decodeStringSet(text) !== undefined,
    expected: "a compact JSON array of one or more distinct, normalised, non-empty strings in code-point order",
    encode: encodeStringSet,
  },
  "word-set": {
    test: (text: string): boolean => decodeWordSet(text) !== undefined,
    expected: "distinct, normalised names in code-point order, with one space between them",
    encode: encodeWordSet,
  },
  uri: {
    test: (text: string): boolean => text.length <= MAX_STRING_LENGTH && URI.test(text),
    expected: "an ASCII URI with a scheme, as RFC 3986 defines it",
  },
};

function isTimestamp(text: string): boolean {
  if (!TIMESTAMP.test(text)) return false;
  const day = twoDigits(text, 8);
  const month = twoDigits(text, 5);
  if (month !== 2 || day !== 29) return day <= (DAYS_IN_MONTH[month - 1] as number);
  const year = Number(text.slice(0, 4));
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
}

function twoDigits(text: string, index: number): number {
  return (text.charCodeAt(index) - 48) * 10 + text.charCodeAt(index + 1) - 48;
}
