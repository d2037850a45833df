// These are controls, format characters (direction changes, zero widths), unpaired surrogates, line separators, and
// whatever else Unicode tells a font to draw as nothing, such as variation selectors and Hangul fillers.
const UNSAFE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;
// A standard emoji may need a joiner, a variation selector or tag characters, and they show in its picture.
const EMOJI_GLUE = /\u200d|\ufe0f|\u{e007f}/u;
const QUOTED_LENGTH = 80;

let emojiPattern: RegExp | undefined;

/** Writes every character that could move a cursor, reorder text or hide as a visible `\u` escape. Emoji stay whole. */
export function printable(text: string): string {
  if (!EMOJI_GLUE.test(text)) return text.replace(UNSAFE, unicodeEscape);
  // The pattern lists thousands of emoji, so it is built on first use, and tried only where one can begin.
  // biome-ignore lint/complexity/useRegexLiterals: a literal would be checked when the module loads.
  emojiPattern ??= new RegExp(String.raw`(?=\p{Extended_Pictographic}|[#*0-9]\ufe0f)(\p{RGI_Emoji})`, "v");
  return text
    .split(emojiPattern)
    .map((part, index) => (index % 2 === 0 ? part.replace(UNSAFE, unicodeEscape) : part))
    .join("");
}

/** A value from a record, made short and safe to put in a message. */
export function quote(value: unknown): string {
  if (Array.isArray(value)) return "an array";
  if (typeof value === "object" && value !== null) return "an object";
  if (typeof value !== "string") return String(value);
  return printable(JSON.stringify(value.length > QUOTED_LENGTH ? `${value.slice(0, QUOTED_LENGTH)}…` : value));
}

/** JSON's `\uXXXX` spelling of each UTF-16 unit of the text. */
export function unicodeEscape(text: string): string {
  return text
    .split("")
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .join("");
}

/** Names a field for a message: `outcome`, or `some-extension.some_field`. */
export function describePath(path: readonly string[]): string {
  const keys = path[0] === "extensions" && path.length > 1 ? path.slice(1) : path;
  const shown = keys.slice(0, 3).map((key) => (/^[\w-]{1,64}$/.test(key) ? key : quote(key)));
  return `${shown.join(".")}${keys.length > shown.length ? "…" : ""}`;
}
