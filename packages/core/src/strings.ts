/** The cap on a protected string, in UTF-16 units after normalisation (§2.3). */
export const MAX_STRING_LENGTH = 8192;

/** Matches printable ASCII with no quote, backslash or outer space. Such text needs no normalising or escaping. */
export const PLAIN_TEXT = /^(?! )[ !#-[\]-~]*$(?<! )/;

// NFC joins at most four characters into one, so a longer string cannot come within the cap. It is not normalised,
// because NFC is slow on long runs of accents.
const MAX_LENGTH_BEFORE_NFC = 4 * MAX_STRING_LENGTH;
const NOT_PRINTABLE_ASCII = /[^ -~]/;
const FORBIDDEN = /[\p{Cc}\p{Cs}]/u;
const SPACE = 0x20;

/** The form in which a string is hashed (§2.3), or why it has none, in words that follow the field's name. */
export function normalizeString(text: string): string | { problem: string } {
  // No character composes with a space or into one, so trimming may come before NFC.
  let normalized = trimSpaces(text);
  if (NOT_PRINTABLE_ASCII.test(normalized)) {
    const forbidden = FORBIDDEN.exec(normalized)?.[0];
    if (forbidden !== undefined) return { problem: `holds ${describeForbidden(forbidden)}` };
    if (normalized.length <= MAX_LENGTH_BEFORE_NFC) normalized = normalized.normalize("NFC");
  }
  if (normalized.length <= MAX_STRING_LENGTH) return normalized;
  return { problem: `is ${normalized.length} UTF-16 units long, and the limit is ${MAX_STRING_LENGTH}` };
}

/** Orders strings by code point, as their UTF-8 bytes sort. JavaScript's own order differs above U+FFFF. */
export function compareCodePoints(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let index = 0; index < shared; index++) {
    if (a.charCodeAt(index) !== b.charCodeAt(index)) {
      return (a.codePointAt(index) as number) - (b.codePointAt(index) as number);
    }
  }
  return a.length - b.length;
}

// The contract trims only U+0020. `trim()` would remove other blanks too, and `/ +$/` takes quadratic time.
function trimSpaces(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && text.charCodeAt(start) === SPACE) start++;
  while (start < end && text.charCodeAt(end - 1) === SPACE) end--;
  return text.slice(start, end);
}

function describeForbidden(character: string): string {
  const name = `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
  return character.isWellFormed() ? `the control character ${name}` : `half of a surrogate pair (${name})`;
}
