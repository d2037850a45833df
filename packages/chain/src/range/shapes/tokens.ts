import { compileFieldRule, type FieldKeywords } from "@audit-record/core/internal";

export type Value = string | boolean | null;

const TEXT = String.raw`[^"\\\x00-\x1f\x7f-\x9f]*`;
// No control, no outer space, and no escape but the two that the canonical form has.
const CANONICAL_STRING = String.raw`"(?! )${TEXT}(?:\\["\\]${TEXT})*(?<! )"`;
const IS_CANONICAL_STRING = new RegExp(`^${CANONICAL_STRING}$`);
const KEYWORDS_OF_PATTERN = ["type", "enum", "title", "description"];
// A pattern tries its alternatives one by one, so a longer vocabulary is looked up after the match.
const MAX_WORDS_IN_PATTERN = 64;

/**
 * A pattern for a field's values as the canonical form writes them. No token fits it in two ways, so a failing match
 * takes linear time. It is `exact` if every token that fits is valid.
 */
export function tokenPattern(keywords: FieldKeywords): { source: string; exact: boolean } {
  if ((keywords.enum?.length ?? 0) > MAX_WORDS_IN_PATTERN) {
    return { source: tokenPattern({ type: keywords.type }).source, exact: false };
  }
  const check = compileFieldRule(keywords);
  const listed = [...new Set([null, true, false, ...(keywords.enum ?? [])])]
    .filter((value) => check(value) === undefined)
    .map((value) => JSON.stringify(value))
    .filter((token) => !token.startsWith('"') || IS_CANONICAL_STRING.test(token))
    .map(literal);
  if (keywords.enum !== undefined || ![keywords.type].flat().includes("string")) {
    return { source: listed.join("|") || "(?!)", exact: true };
  }
  const notEmpty = keywords.minLength === 1;
  const exact = Object.keys(keywords).every(
    (key) => KEYWORDS_OF_PATTERN.includes(key) || (key === "minLength" && notEmpty),
  );
  return { source: [`${notEmpty ? '(?!"")' : ""}${CANONICAL_STRING}`, ...listed].join("|"), exact };
}

/** The value of a token that fits a {@link tokenPattern}. */
export function tokenValue(token: string): Value {
  if (token[0] !== '"') return token === "null" ? null : token === "true";
  return token.includes("\\") ? JSON.parse(token) : token.slice(1, -1);
}

/** A pattern for exactly this text. */
export function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
