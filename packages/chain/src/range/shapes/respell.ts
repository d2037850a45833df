const NEEDLESS_ESCAPE = /\\[u/]/;
// Sticky, and each turn of the loop takes two quotes, so the second group always starts at an opening quote.
const UP_TO_STRING_WITH_ESCAPE = /((?:[^"]*"[^"\\]*")*[^"]*)("[^"\\]*(?:\\.[^"\\]*)+")/gy;
// Below U+0300, every character is its own NFC and combines with none before it.
const MAY_NEED_NORMALIZING = /[\u0300-\uffff]/;

/**
 * The same JSON with its strings escaped as the canonical form escapes them, provided that all of it is well-formed
 * Unicode in NFC. Any part of such a text is in NFC too, so this one look covers every value.
 */
export function respell(text: string): string | undefined {
  let plain = text;
  if (text.includes("\\") && NEEDLESS_ESCAPE.test(text)) {
    try {
      plain = text.replace(UP_TO_STRING_WITH_ESCAPE, (_, before, token) => before + JSON.stringify(JSON.parse(token)));
    } catch {
      return undefined;
    }
  }
  return !MAY_NEED_NORMALIZING.test(plain) || (plain.isWellFormed() && plain.normalize("NFC") === plain)
    ? plain
    : undefined;
}
